// The convex polygons that a stroke is made of, and drawing them so that neighbours meet exactly.
#pragma once

#include <stdbool.h>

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

// On screen, in pixels.
typedef struct {
  float least[2], most[2];
} PieceBox;

// In pixels. Edges and corners that are this close are taken to coincide.
static const float PIECE_TOUCHING = 0.002F;

// `share` is measured on screen.
PieceCorner piece_corner_between(const PieceCorner *a, const PieceCorner *b, float share);
PieceBox piece_box(const Piece *piece);

static inline bool piece_boxes_meet(const PieceBox *a, const PieceBox *b, float margin) {
  return a->least[0] < b->most[0] + margin && b->least[0] < a->most[0] + margin &&
         a->least[1] < b->most[1] + margin && b->least[1] < a->most[1] + margin;
}

void piece_draw(const Piece *piece);
// Draws it by the next pieces_flush, with a corner added wherever another's lies on its edge. Otherwise the
// rasteriser's rounding would open or overlap the seam there. Only a piece that `was_cut` makes such a place.
void piece_queue(const Piece *piece, bool was_cut);
void pieces_flush(void);
