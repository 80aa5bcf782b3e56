// The fonts that are installed, through Fontconfig, which is started when one is first needed.
#pragma once

#include "formats/font/typeface.h"

// The best font that has the character, or NULL. It lasts as long as the context. With `in_color` only a font
// that draws it in colour will do, and otherwise such a font is the last resort.
Typeface *system_font_for(uint32_t character, bool in_color);
