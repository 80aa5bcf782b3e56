// Float mirrors of the canvases that the inspector watches. A mirror gets every change that its canvas does,
// and keeps the NaN, infinite and out-of-range values that 8 bits lose. No sketch can observe one.
#pragma once

#include "gpu/texture.h"

// Mirrors a canvas, or for the screen's picture the whole screen. Returns false if it has just made the
// mirror, which holds the clamped values until the next drawing.
bool float_mirror_watch(Texture *canvas);
// NULL if the canvas has none.
Texture *float_mirror_of(const Texture *canvas);
// Whether only the clamped values are known: the canvas can have no mirror, or nothing has been drawn into
// the mirror since it was made or set back.
bool float_mirror_is_clamped(const Texture *canvas);
void float_mirror_drop_all(void);
// Sets each mirror back to what its canvas holds. Blending never removes a NaN, so one would outlast its fix.
void float_mirror_start_over(void);
// These bracket the restore that undoes a redraw, so that the mirrors keep what was drawn.
void float_mirror_freeze(void);
void float_mirror_thaw(bool has_new_picture);
// An effect reads the clamped picture, and so hides what was wrong with it. This is the mirror as the first
// such effect of the latest drawing found it, or NULL.
Texture *float_mirror_unfiltered(const Texture *canvas);
