// Laying out and drawing UTF-8 text. A size is the font's em, in model units.
#pragma once

#include "assets/font.h"

enum { TEXT_MAX_BYTES = 1 << 20 };

// The state's alignment says which point of the text x, y is.
void draw_text(Typeface *face, const char *chars, size_t length, float x, float y, float size);
void text_measure(Typeface *face, const char *chars, size_t length, float size, float *width, float *height);
