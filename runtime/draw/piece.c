#include "draw/piece.h"

#include "base/array.h"
#include "base/root.h"
#include "render/batch.h"

#include <math.h>

// These keep the cost of a piece bounded.
enum { MAX_QUEUED = 512, MAX_ON_EDGE = 32 };

typedef struct {
  Piece piece;
  PieceBox box;
  bool was_cut;
} Queued;

static struct {
  ARRAY(Queued) queued;
  bool has_cuts;
  ARRAY(const PieceCorner *) nearby; // the corners that may lie on one piece's edges
} pieces;

PieceCorner piece_corner_between(const PieceCorner *a, const PieceCorner *b, float share) {
  float in_depth = share * a->w / (share * a->w + (1 - share) * b->w);
  PieceCorner corner = {.w = a->w + in_depth * (b->w - a->w)};
  for (int i = 0; i < 2; i++) corner.screen[i] = a->screen[i] + share * (b->screen[i] - a->screen[i]);
  for (int i = 0; i < 3; i++)
    corner.position[i] = a->position[i] + in_depth * (b->position[i] - a->position[i]);
  for (int i = 0; i < 2; i++) corner.uv[i] = a->uv[i] + in_depth * (b->uv[i] - a->uv[i]);
  return corner;
}

PieceBox piece_box(const Piece *piece) {
  PieceBox box = {{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};
  for (int i = 0; i < piece->count; i++) {
    for (int axis = 0; axis < 2; axis++) {
      box.least[axis] = fminf(box.least[axis], piece->corners[i].screen[axis]);
      box.most[axis] = fmaxf(box.most[axis], piece->corners[i].screen[axis]);
    }
  }
  return box;
}

static void draw_fan(const PieceCorner *corners, int count) {
  BatchRoom room = batch_triangles(state.setup.texture, (size_t)count, (size_t)count - 2);
  for (const PieceCorner *at = corners; at < corners + count; at++)
    batch_vertex(&room, at->position[0], at->position[1], at->position[2], at->uv[0], at->uv[1]);
  batch_fan(&room, (uint32_t)count, false);
}

void piece_draw(const Piece *piece) { draw_fan(piece->corners, piece->count); }

static void find_nearby(const Queued *own) {
  pieces.nearby.count = 0;
  ARRAY_EACH (other, pieces.queued) {
    if (other == own || !(own->was_cut || other->was_cut)) continue;
    if (!piece_boxes_meet(&own->box, &other->box, PIECE_TOUCHING)) continue;
    for (int i = 0; i < other->piece.count; i++) ARRAY_PUSH(pieces.nearby, &other->piece.corners[i]);
  }
}

// Fills `shares` with where the nearby corners lie along an edge, in order, and returns their number.
static int find_on_edge(const float *from, const float *to, float shares[MAX_ON_EDGE]) {
  float x = to[0] - from[0], y = to[1] - from[1], length = hypotf(x, y), close = PIECE_TOUCHING / length;
  int count = 0;
  ARRAY_EACH (corner, pieces.nearby) {
    float dx = (*corner)->screen[0] - from[0], dy = (*corner)->screen[1] - from[1];
    if (!(fabsf(dx * y - dy * x) < PIECE_TOUCHING * length)) continue;
    float share = (dx * x + dy * y) / (length * length);
    if (!(share > close && share < 1 - close) || count == MAX_ON_EDGE) continue;
    int at = 0;
    while (at < count && shares[at] < share - close) at++;
    if (at < count && shares[at] < share + close) continue;
    memmove(shares + at + 1, shares + at, (size_t)(count++ - at) * sizeof *shares);
    shares[at] = share;
  }
  return count;
}

// The fan starts inside, since one from a corner would have triangles with no area along its edges.
static void draw_with_junctions(const Piece *piece) {
  PieceCorner fan[PIECE_MAX_CORNERS * (MAX_ON_EDGE + 1) + 2];
  fan[0] = piece->corners[0];
  int count = 1;
  for (int i = 0; i < piece->count; i++) {
    const PieceCorner *from = &piece->corners[i], *to = &piece->corners[(i + 1) % piece->count];
    float shares[MAX_ON_EDGE];
    int found = find_on_edge(from->screen, to->screen, shares);
    fan[0] = piece_corner_between(fan, from, 1.0F / (float)(i + 1));
    fan[count++] = *from;
    for (int k = 0; k < found; k++) fan[count++] = piece_corner_between(from, to, shares[k]);
  }
  fan[count++] = piece->corners[0];
  if (count == piece->count + 2)
    piece_draw(piece);
  else
    draw_fan(fan, count);
}

void pieces_flush(void) {
  ARRAY_EACH (queued, pieces.queued) {
    if (pieces.has_cuts) {
      find_nearby(queued);
      draw_with_junctions(&queued->piece);
    } else {
      piece_draw(&queued->piece);
    }
  }
  pieces.queued.count = 0;
  pieces.has_cuts = false;
}

void piece_queue(const Piece *piece, bool was_cut) {
  if (pieces.queued.count == MAX_QUEUED) pieces_flush();
  ARRAY_PUSH(pieces.queued, (Queued){*piece, piece_box(piece), was_cut});
  pieces.has_cuts |= was_cut;
}

static void release(void) {
  ARRAY_FREE(pieces.queued);
  ARRAY_FREE(pieces.nearby);
}
ROOT_STATE(pieces, LIFETIME_CONTEXT, release)
