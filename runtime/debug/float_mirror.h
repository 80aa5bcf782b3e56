// Float mirrors of the canvases that the inspector watches. They keep the NaN, infinity and out-of-range
// values that an 8-bit canvas loses, and nothing that a sketch can observe reads them.
#pragma once

#include "render/submit.h"

// Mirrors a canvas, or for the screen's picture the whole screen. Returns false where there has just been a
// change: a new mirror holds the clamped values until the next drawing.
bool float_mirror_watch(Texture *canvas);
// Whether all that is known of a canvas's values is what it has clamped them to: it can have no mirror, or
// nothing has been drawn into that since it was made or set back.
bool float_mirror_is_clamped(const Texture *canvas);
void float_mirror_drop_all(void);
// Sets each back to what its canvas holds. No blending removes a NaN, so one would outlast its mending.
void float_mirror_start_over(void);
// Repeats a draw, whose attributes have been fed, into the mirror of its canvas. Blending would keep a NaN or
// an infinity under any cover, so what is known to be opaque is drawn without it.
void float_mirror_draw(const Submission *submission, const Program *program, const Pipeline *pipeline);

// An effect reads the clamped picture, and so hides what was wrong with it. This keeps the mirror as the
// first such effect of a drawing finds it.
void float_mirror_keep_unfiltered(Texture *canvas);
// What that kept in the latest drawing, or NULL.
Texture *float_mirror_unfiltered(const Texture *canvas);
