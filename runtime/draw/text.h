// Laying out and drawing UTF-8 text.
#pragma once

#include "assets/font.h"

enum { TEXT_MAX_BYTES = 1 << 20 };

typedef struct {
  Typeface *face;
  const char *chars;
  size_t length;
  float size;        // the font's em, in model units
  float width;       // at which it wraps; 0 for none
  float line_height; // in ems; 0 for the font's own
} TextBlock;

// The state's alignment says which point of the text x, y is.
void draw_text(const TextBlock *text, float x, float y);
void text_measure(const TextBlock *text, float *width, float *height);
// Adds the outlines of what draw_text would draw at the origin, with y down.
bool text_trace(const TextBlock *text, Curves *curves, Error *error);
