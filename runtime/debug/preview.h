// Draws a texture's flat view for a person to look at. It passes by the drawing state, and counts as no draw
// of the sketch's.
#pragma once

#include "debug/flat_view.h"

enum { PREVIEW_ALL_CHANNELS = -1 };

extern const float FLAW_COLORS[FLAW_NONE][3];

typedef struct {
  Texture *colors;
  Texture *marked; // of the same size and shape, and the one whose flaws are marked; NULL for no marks
  bool is_opaque;
  bool is_chequered; // the backdrop, where it shows through
  int channel;       // shown alone, as grey
  float black, white;
} Preview;

// Where the flat view's top left lands in the output, and how many of the output's pixels one of its own
// covers.
typedef struct {
  double x, y, scale_x, scale_y;
} Placement;

// All of it, as it is stored.
Preview preview_of(Texture *texture);
// Spreads what the survey found in the channels shown from black to white.
void preview_stretch(Preview *preview, const Survey *survey);
// The whole flat view, as large as it fits, in the middle of `room`, which counts from the top left. A strip,
// such as a palette, is thickened.
Placement preview_fit(const Texture *texture, Rect room);
// Makes or resizes `*output`, which the caller drops. False if there is no memory for it.
bool preview_draw(const Preview *preview, Placement placement, int width, int height, Texture **output);
