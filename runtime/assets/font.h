// Fonts: the built-in ones, and those from files, whose references the asset cache owns.
#pragma once

#include "base/object.h"
#include "formats/font/typeface.h"

typedef struct Font Font;

extern const ObjectType FONT_TYPE;

Font *load_font(const char *path, Error *error);
// NULL stands for the built-in font. The result is good until the font reloads.
Typeface *font_typeface(const Font *font);
Typeface *font_monospace(void);
