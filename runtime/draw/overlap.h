// Draws convex pieces so that no pixel is covered twice: each loses what earlier ones have covered.
#pragma once

#include "draw/piece.h"

// For a triangle or a quad, which ends at `to` along its path. It gives way only to pieces that end after
// `from`.
void overlap_add(const Piece *piece, float from, float to);
// Draws what is left of the pieces so far, and forgets them.
void overlap_finish(void);
