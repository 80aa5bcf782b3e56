// Colours written as text.
#pragma once

#include <stdbool.h>

// "#rgb", "#rgba", "#rrggbb" or "#rrggbbaa".
bool color_parse(const char *text, float color[4]);

// sRGB's curve, which goes on past 1.
float color_to_linear(float encoded);
float color_from_linear(float linear);

// These give sRGB, as shaders/include/luster/math.glsl does. Hues are radians.
void color_from_hsv(const double hsv[3], double rgb[3]);
void color_from_hsl(const double hsl[3], double rgb[3]);
// A colour outside sRGB's gamut is clipped to it.
void color_from_oklch(const double lch[3], double rgb[3]);
