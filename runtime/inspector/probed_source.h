// A shader's source, with the probe's values beside each line.
#pragma once

#include "inspector/pinned_pixel.h"

// `text` is one of those of the pixel's chosen touch. Clicking a value shows it over the whole picture.
void probed_source_draw(const PinnedPixel *pixel, const GlslText *text);
// Some numbers, as short as they can usefully be. The caller frees it.
char *probed_source_spell(const double *numbers, int count, GlslWatchScalar scalar);
