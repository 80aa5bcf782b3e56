// The window or the headless context, and the screen that matches it.
#pragma once

#include "base/error.h"
#include "base/text.h"

// What a sketch asks for. All zeros is the default.
typedef struct {
  char title[256];
  int width, height, samples;
  bool keeps_picture;
} DisplaySettings;

bool display_open(Error *error);
void display_close(void);
// The window stays hidden until the sketch has had its say about the size.
void display_show(void);

const DisplaySettings *display_settings(void);
// Acts only on what differs from the last settings, so that a reload does not undo the user's resize.
bool display_apply(const DisplaySettings *settings, Error *error);
// What the sketch has asked for since its top level began. When that ends, the rest go back to their
// defaults.
DisplaySettings *display_asked(void);
void display_begin_top_level(void);
void display_end_top_level(void);
// Whether the screen had another size for the last good top level than for the one before.
bool display_top_level_was_resized(void);
// Adds to a save's line if its top level has drawn over what frames had painted on the screen.
void display_add_losses(Text *losses);
// Takes back what frames have asked for, so that the next top level does not see it.
void display_restart(void);
// For another sketch or shader. The window keeps its size.
void display_forget_sketch(void);
// In logical units.
void display_size(double *width, double *height);

// Gives the screen that size, or warns that it cannot.
void display_resize(const int pixels[2], float density);
// Gives it the window's, once that has changed. `now` is in seconds. Returns whether the screen changed size.
bool display_follow_window(double now);
