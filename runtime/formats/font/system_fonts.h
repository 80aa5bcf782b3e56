// The installed fonts that stand in for characters which a sketch's own font lacks.
#pragma once

#include "formats/font/typeface.h"
#include "os/fonts.h"

// The best font that has the character, or NULL. It lasts as long as the context. With `in_color` only a font
// that draws it in colour will do, and otherwise such a font is the last resort.
Typeface *system_font_for(uint32_t character, bool in_color);
// Visits each font that has been given so far.
void system_fonts_used(void (*visit)(FontFile font));
