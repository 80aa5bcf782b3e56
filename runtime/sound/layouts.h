// An analysis as the texture that each host gives its shaders.
#pragma once

#include "dialects/effect_spec.h"
#include "sound/analysis.h"

// `width` matters only for ISF's layouts.
void layout_size(SoundLayout layout, int width, int channels, int size[2]);
bool layout_parts_channels(SoundLayout layout);
// Fills RGBA bytes of that size.
void layout_fill(SoundLayout layout, const Analysis *analysis, const int size[2], uint8_t *texels);
