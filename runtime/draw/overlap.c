#include "draw/overlap.h"

#include "base/array.h"
#include "draw/batch.h"

#include <math.h>

// Past these limits some overlap is left in, which keeps the cost of a piece bounded.
enum { MAX_RIVALS = 640, MAX_FRAGMENTS = 128 };

// In pixels. Pieces that share an edge must not count as overlapping.
static const float TOUCHING = 0.002F;

// The inside is where a * x + b * y + c, a distance in pixels, is positive.
typedef struct {
  double a, b, c;
} Edge;

typedef struct {
  float least[2], most[2], until;
  Edge edges[4];
  int count;
} Rival;

typedef struct {
  Piece pieces[MAX_FRAGMENTS];
  int count;
} Fragments;

static ARRAY(Rival) rivals;

void draw_piece(const Piece *piece) {
  BatchRoom room = batch_triangles(state.setup.texture, (size_t)piece->count, (size_t)piece->count - 2);
  for (const PieceCorner *at = piece->corners; at < piece->corners + piece->count; at++)
    batch_vertex(&room, at->position[0], at->position[1], at->position[2], at->uv[0], at->uv[1]);
  for (int i = 1; i + 1 < piece->count; i++) batch_triangle(&room, 0, (uint32_t)i, (uint32_t)i + 1);
}

static Rival rival_of(const Piece *piece, float until) {
  Rival rival = {.least = {INFINITY, INFINITY}, .most = {-INFINITY, -INFINITY}, .until = until};
  for (int i = 0; i < piece->count; i++) {
    const float *from = piece->corners[i].screen, *to = piece->corners[(i + 1) % piece->count].screen;
    for (int axis = 0; axis < 2; axis++) {
      rival.least[axis] = fminf(rival.least[axis], from[axis]);
      rival.most[axis] = fmaxf(rival.most[axis], from[axis]);
    }
    double a = (double)from[1] - to[1], b = (double)to[0] - from[0], length = sqrt(a * a + b * b);
    if (length > TOUCHING)
      rival.edges[rival.count++] = (Edge){a / length, b / length, -(a * from[0] + b * from[1]) / length};
  }
  return rival;
}

static PieceCorner between(const PieceCorner *a, const PieceCorner *b, float share) {
  float in_depth = share * a->w / (share * a->w + (1 - share) * b->w);
  PieceCorner corner = {.w = a->w + in_depth * (b->w - a->w)};
  for (int i = 0; i < 2; i++) corner.screen[i] = a->screen[i] + share * (b->screen[i] - a->screen[i]);
  for (int i = 0; i < 3; i++)
    corner.position[i] = a->position[i] + in_depth * (b->position[i] - a->position[i]);
  for (int i = 0; i < 2; i++) corner.uv[i] = a->uv[i] + in_depth * (b->uv[i] - a->uv[i]);
  return corner;
}

static void add_corner(Piece *piece, PieceCorner corner) {
  if (piece->count < PIECE_MAX_CORNERS) piece->corners[piece->count++] = corner;
}

// Moves what is outside the edge from `piece` to `outside`. False if nothing is inside.
static bool cut(Piece *piece, Edge edge, Piece *outside) {
  float depths[PIECE_MAX_CORNERS];
  bool any_inside = false, any_outside = false;
  for (int i = 0; i < piece->count; i++) {
    float depth =
        (float)(edge.a * piece->corners[i].screen[0] + edge.b * piece->corners[i].screen[1] + edge.c);
    depths[i] = fabsf(depth) > TOUCHING ? depth : 0;
    any_inside |= depths[i] > 0;
    any_outside |= depths[i] < 0;
  }
  outside->count = 0;
  if (!any_inside || !any_outside) return any_inside;
  Piece whole = *piece;
  piece->count = 0;
  for (int i = 0; i < whole.count; i++) {
    int next = (i + 1) % whole.count;
    if (depths[i] >= 0) add_corner(piece, whole.corners[i]);
    if (depths[i] <= 0) add_corner(outside, whole.corners[i]);
    if (!(depths[i] * depths[next] < 0)) continue;
    PieceCorner crossing =
        between(&whole.corners[i], &whole.corners[next], depths[i] / (depths[i] - depths[next]));
    add_corner(piece, crossing);
    add_corner(outside, crossing);
  }
  return true;
}

// Replaces one fragment with its parts outside the rival. The fragments before it stay where they are.
static void subtract(Fragments *fragments, int index, const Rival *rival) {
  if (fragments->count + rival->count > MAX_FRAGMENTS ||
      fragments->pieces[index].count + rival->count > PIECE_MAX_CORNERS)
    return;
  Piece rest = fragments->pieces[index];
  int count = fragments->count;
  for (int i = 0; i < rival->count; i++) {
    if (!cut(&rest, rival->edges[i], &fragments->pieces[count])) return;
    count += fragments->pieces[count].count >= 3;
  }
  fragments->count = count - 1;
  if (index < count - 1) fragments->pieces[index] = fragments->pieces[count - 1];
}

static bool boxes_meet(const Rival *a, const Rival *b) {
  return a->least[0] < b->most[0] && b->least[0] < a->most[0] && a->least[1] < b->most[1] &&
         b->least[1] < a->most[1];
}

void draw_piece_once(const Piece *piece, float from, float to) {
  Rival own = rival_of(piece, to);
  if (own.count < 3) { // too thin to have an inside
    draw_piece(piece);
    return;
  }
  Fragments fragments;
  fragments.pieces[0] = *piece;
  fragments.count = 1;
  for (size_t i = rivals.count; i-- > 0 && fragments.count > 0 && rivals.items[i].until >= from;) {
    if (!boxes_meet(&own, &rivals.items[i])) continue;
    for (int index = fragments.count; index-- > 0;) subtract(&fragments, index, &rivals.items[i]);
  }
  for (int i = 0; i < fragments.count; i++) draw_piece(&fragments.pieces[i]);
  if (rivals.count == MAX_RIVALS) {
    rivals.count /= 2;
    memcpy(rivals.items, rivals.items + rivals.count, rivals.count * sizeof *rivals.items);
  }
  ARRAY_PUSH(rivals, own);
}

void overlap_forget(void) { rivals.count = 0; }

void overlap_close(void) { ARRAY_FREE(rivals); }
