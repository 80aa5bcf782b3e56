// The pixel that the Shader panel has pinned, what the user has chosen to see of it, and the probe's report.
#pragma once

#include "debug/probe.h"
#include "debug/value_picture.h"

typedef struct {
  bool is_pinned;
  double across, down; // from 0 to 1
  ProbeReport report;
  bool has_report;
  const Touch *touch; // the chosen one in the report, once its lines have been read; or NULL

  bool has_view, trims;
  ProbeViewRequest view;
  ValuePicture picture; // of that view
} PinnedPixel;

// Probes again if that is due. The report lasts until the next call.
const PinnedPixel *pinned_pixel_update(void);
const PinnedPixel *pinned_pixel(void);
void pinned_pixel_move(double across, double down);
void pinned_pixel_choose(const Touch *touch);
// NULL goes back to the picture. The watch may be the present view's own.
void pinned_pixel_view(const GlslWatch *watch, int turn, bool trims);
// Frees all but the pin and the choices.
void pinned_pixel_rest(void);
