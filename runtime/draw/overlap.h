// Draws convex pieces so that no pixel is covered twice: each loses what earlier ones have covered.
#pragma once

#include <stddef.h>

enum { PIECE_MAX_CORNERS = 12 };

typedef struct {
  float screen[2];             // pixels
  float w, position[3], uv[2]; // w is that of clip space, and the position is in model space
} PieceCorner;

// Its corners run anticlockwise on screen.
typedef struct {
  PieceCorner corners[PIECE_MAX_CORNERS];
  int count;
} Piece;

void draw_piece(const Piece *piece);
// For a triangle or a quad, which ends at `to` along its path. It gives way only to pieces that end after
// `from`.
void draw_piece_once(const Piece *piece, float from, float to);
void overlap_forget(void);
void overlap_close(void);
