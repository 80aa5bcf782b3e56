// Laying out and drawing UTF-8 text. A size is the font's em, in model units.
#pragma once

#include <stddef.h>

typedef enum { FONT_SANS, FONT_MONO } Font;

// x, y is the top left of the first line.
void draw_text(Font font, const char *chars, size_t length, float x, float y, float size);
void text_measure(Font font, const char *chars, size_t length, float size, float *width, float *height);
void text_close(void);
