// Colours written as text.
#pragma once

#include <stdbool.h>

// "#rgb", "#rgba", "#rrggbb" or "#rrggbbaa".
bool color_parse(const char *text, float color[4]);
