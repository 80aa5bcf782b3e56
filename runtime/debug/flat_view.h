// Any texture as one upright, flat picture, whose pixels count from the top left: a cube map is unfolded into
// a cross, and a volume's layers lie in rows. Each face or layer is a cell.
#pragma once

#include "gpu/texture.h"

void flat_view_size(const Texture *texture, int *width, int *height);
int flat_view_cell_count(const Texture *texture);
Rect flat_view_cell(const Texture *texture, int cell);
// Whether a cell's top row is the one at v = 0.
bool flat_view_starts_at_top(const Texture *texture);

typedef struct {
  int cell, x, y; // within the cell, from its top left
  float channels[4];
} FlatViewPixel;

// The stored value. False where no cell lies.
bool flat_view_read(Texture *texture, int x, int y, FlatViewPixel *pixel);

// A pixel has the first of these that any of its channels has.
typedef enum { FLAW_NAN, FLAW_INFINITE, FLAW_NEGATIVE, FLAW_ABOVE_ONE, FLAW_NONE } Flaw;

// How far rounding may take a healthy value past 0 or 1.
#define FLAW_TOLERANCE 1e-5F

Flaw flaw_of(float value);

typedef struct {
  struct {
    size_t count;
    int x, y; // the first, in reading order
  } flaws[FLAW_NONE];
  float least[4], most[4]; // of each channel's finite values, the far plane aside; least > most for none
} Survey;

// Reads every pixel.
Survey flat_view_survey(Texture *texture);
