// Any texture as one upright, flat picture, whose pixels count from the top left: a cube map is unfolded into
// a cross, and a volume's layers lie in rows. Each face or layer is a cell.
#pragma once

#include "gpu/texture.h"

void sheet_size(const Texture *texture, int *width, int *height);
int sheet_cell_count(const Texture *texture);
Rect sheet_cell(const Texture *texture, int cell);
// Whether a cell's top row is the one at v = 0.
bool sheet_starts_at_top(const Texture *texture);

typedef struct {
  int cell, x, y; // within the cell, from its top left
  float channels[4];
} SheetPixel;

// The stored value. False where no cell lies.
bool sheet_read(Texture *texture, int x, int y, SheetPixel *pixel);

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
Survey sheet_survey(Texture *texture);
