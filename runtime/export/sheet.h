// A sprite sheet, filled row by row. Whoever has one calls sheet_close.
#pragma once

#include "draw/resample.h"
#include "formats/image/image.h"

// All zeros is an empty one. The first frame settles the size of a cell.
typedef struct {
  Image image;
  int cells_filled;
  Resampler fitter;
} Sheet;

// The frame for the next cell. Where there are more frames than cells, they are taken at even intervals.
int sheet_next_frame(const Sheet *sheet);
bool sheet_add(Sheet *sheet, Texture *picture, Error *error);
void sheet_close(Sheet *sheet);
