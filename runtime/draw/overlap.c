#include "draw/overlap.h"

#include "base/array.h"
#include "base/root.h"

#include <math.h>

// Past these limits some overlap is left in, which keeps the cost of a piece bounded.
enum { MAX_OCCLUDERS = 16384, MAX_TRIED = 640, MAX_FRAGMENTS = 128 };
// Neighbours along a line lie near each other, so a box round so many of them passes them all by at once.
enum { GROUP = 32 };

// The inside is where a * x + b * y + c, a distance in pixels, is positive.
typedef struct {
  double a, b, c;
} Edge;

typedef struct {
  PieceBox box, group_box; // the second holds those before it in its group too
  float until;
  Edge edges[4];
  int count;
} Occluder;

typedef struct {
  Piece pieces[MAX_FRAGMENTS];
  int count;
  bool was_cut;
} Fragments;

static ARRAY(Occluder) occluders;

static Occluder occluder_of(const Piece *piece, float until) {
  Occluder occluder = {.box = piece_box(piece), .until = until};
  for (int i = 0; i < piece->count; i++) {
    const float *from = piece->corners[i].screen, *to = piece->corners[(i + 1) % piece->count].screen;
    double a = (double)from[1] - to[1], b = (double)to[0] - from[0], length = sqrt(a * a + b * b);
    if (length > PIECE_TOUCHING)
      occluder.edges[occluder.count++] =
          (Edge){a / length, b / length, -(a * from[0] + b * from[1]) / length};
  }
  return occluder;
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
    depths[i] = fabsf(depth) > PIECE_TOUCHING ? depth : 0;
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
        piece_corner_between(&whole.corners[i], &whole.corners[next], depths[i] / (depths[i] - depths[next]));
    add_corner(piece, crossing);
    add_corner(outside, crossing);
  }
  return true;
}

// Replaces one fragment with its parts outside the occluder. The fragments before it stay where they are.
static void subtract(Fragments *fragments, int index, const Occluder *occluder) {
  if (fragments->count + occluder->count > MAX_FRAGMENTS ||
      fragments->pieces[index].count + occluder->count > PIECE_MAX_CORNERS)
    return;
  Piece rest = fragments->pieces[index];
  int count = fragments->count;
  for (int i = 0; i < occluder->count; i++) {
    if (!cut(&rest, occluder->edges[i], &fragments->pieces[count])) return;
    count += fragments->pieces[count].count >= 3;
  }
  fragments->count = count - 1;
  fragments->was_cut = true;
  if (index < count - 1) fragments->pieces[index] = fragments->pieces[count - 1];
}

void overlap_add(const Piece *piece, float from, float to) {
  Occluder own = occluder_of(piece, to);
  if (own.count < 3) { // too thin to have an inside
    piece_queue(piece, false);
    return;
  }
  Fragments fragments;
  fragments.pieces[0] = *piece;
  fragments.count = 1;
  fragments.was_cut = false;
  for (size_t i = occluders.count, tried = 0;
       i-- > 0 && fragments.count > 0 && occluders.items[i].until >= from && tried < MAX_TRIED;) {
    if (!piece_boxes_meet(&own.box, &occluders.items[i].group_box, 0)) i -= i % GROUP;
    if (!piece_boxes_meet(&own.box, &occluders.items[i].box, 0)) continue;
    for (int index = fragments.count; index-- > 0;) subtract(&fragments, index, &occluders.items[i]);
    tried++;
  }
  for (int i = 0; i < fragments.count; i++) piece_queue(&fragments.pieces[i], fragments.was_cut);
  if (occluders.count == MAX_OCCLUDERS) {
    occluders.count /= 2;
    memcpy(occluders.items, occluders.items + occluders.count, occluders.count * sizeof *occluders.items);
  }
  own.group_box = own.box;
  for (int axis = 0; occluders.count % GROUP && axis < 2; axis++) {
    own.group_box.least[axis] = fminf(own.box.least[axis], ARRAY_LAST(occluders).group_box.least[axis]);
    own.group_box.most[axis] = fmaxf(own.box.most[axis], ARRAY_LAST(occluders).group_box.most[axis]);
  }
  ARRAY_PUSH(occluders, own);
}

void overlap_finish(void) {
  pieces_flush();
  occluders.count = 0;
}

static void release(void) { ARRAY_FREE(occluders); }
ROOT_STATE(occluders, LIFETIME_CONTEXT, release)
