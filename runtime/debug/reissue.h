// Measures a draw by issuing it again, into floats, which keep what an 8-bit target and blending would hide.
#pragma once

#include "gpu/pipeline.h"

// The alpha of a pixel that the draw did not reach.
#define REISSUE_UNTOUCHED (-3e38F)

// Makes `*canvas`, which the caller drops, at least that large, or with `exactly` just that size. It is NULL
// after a failure.
bool reissue_fit_canvas(Texture **canvas, int width, int height, bool exactly, Error *error);
// Binds the canvas, with an area of it untouched.
void reissue_clear(Texture *canvas, Rect area);
// Without blending, masks or tests.
Pipeline reissue_pipeline(const Pipeline *pipeline);
