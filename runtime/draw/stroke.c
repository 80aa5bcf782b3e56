#include "draw/stroke.h"

#include "base/array.h"
#include "base/root.h"
#include "draw/overlap.h"
#include "render/batch.h"
#include "render/shader.h"

#include <math.h>

// A corner whose mitre would be longer than this many half widths is bevelled.
static const float MITER_LIMIT = 3;

typedef struct {
  float x, y;
} Offset;

typedef struct {
  float model[3];
  float clip[4];
} Knot;

typedef struct {
  Knot ends[2];
  Offset direction; // on screen, of length 1
  float length;     // pixels
  bool joins_next;
} Segment;

// Widths are worked out in pixels, and carried back to model space so that strokes batch like any shape.
static struct {
  Matrix mvp;
  float right[3], up[3]; // one pixel in model space, at w = 1
  float half_width, half_viewport[2];
  bool hides_overlap;
  float travelled,
      reach; // pixels along the line: so far, and back to the last piece that it must not overlap
  ARRAY(Segment) segments;
} pen;

static bool ready_pen(void) {
  const Pass *pass = &state.setup.pass;
  Matrix model = state.model, inverse;
  if (model.m[8] == 0 && model.m[9] == 0 && model.m[10] == 0)
    model.m[10] = 1; // flattened, as by scale(x, y, 0)
  matrix_multiply(&pen.mvp, &state.setup.view_projection, &model);
  if (!matrix_invert(&inverse, &pen.mvp)) return false;
  pen.half_viewport[0] = (float)pass->pipeline.viewport.width / 2;
  pen.half_viewport[1] = (float)pass->pipeline.viewport.height / 2;
  pen.half_width = state.setup.line_width * pass->canvas->density / 2;
  for (int i = 0; i < 3; i++) {
    pen.right[i] = inverse.m[i] / pen.half_viewport[0];
    pen.up[i] = inverse.m[4 + i] / pen.half_viewport[1];
  }
  return true;
}

static Knot knot_at(const float *point) {
  Knot knot = {{point[0], point[1], point[2]}, {0}};
  const float *m = pen.mvp.m;
  for (int i = 0; i < 4; i++)
    knot.clip[i] = m[i] * point[0] + m[4 + i] * point[1] + m[8 + i] * point[2] + m[12 + i];
  return knot;
}

// Moves an end that lies behind the near plane up to it. False if the whole segment does.
static bool clip_to_near_plane(Segment *segment) {
  Knot *ends = segment->ends;
  float start = ends[0].clip[2] + ends[0].clip[3], end = ends[1].clip[2] + ends[1].clip[3];
  if (start >= 0 && end >= 0) return true;
  if (!(start > 0 || end > 0)) return false;
  float share = start / (start - end), point[3];
  for (int i = 0; i < 3; i++) point[i] = ends[0].model[i] + share * (ends[1].model[i] - ends[0].model[i]);
  ends[start > 0] = knot_at(point);
  segment->joins_next = end > 0;
  return true;
}

static void add_segment(const float *from, const float *to) {
  Segment segment = {.ends = {knot_at(from), knot_at(to)}, .joins_next = true};
  if (!clip_to_near_plane(&segment)) return;
  const float *a = segment.ends[0].clip, *b = segment.ends[1].clip;
  float x = (b[0] / b[3] - a[0] / a[3]) * pen.half_viewport[0];
  float y = (b[1] / b[3] - a[1] / a[3]) * pen.half_viewport[1];
  segment.length = hypotf(x, y);
  if (!(segment.length > 1e-3F) || isinf(segment.length)) return;
  segment.direction = (Offset){x / segment.length, y / segment.length};
  ARRAY_PUSH(pen.segments, segment);
}

static Offset left_of(const Segment *segment) {
  return (Offset){-segment->direction.y, segment->direction.x};
}

static float turn_between(const Segment *before, const Segment *after) {
  return before->direction.x * after->direction.y - before->direction.y * after->direction.x;
}

// Where the two left edges meet, in half widths. False where the corner is too sharp.
static bool find_miter(const Segment *before, const Segment *after, Offset *miter) {
  Offset a = left_of(before), b = left_of(after);
  float closeness = 1 + a.x * b.x + a.y * b.y;
  if (closeness < 2 / (MITER_LIMIT * MITER_LIMIT)) return false;
  *miter = (Offset){(a.x + b.x) / closeness, (a.y + b.y) / closeness};
  return true;
}

// Two segments can end on one slanted edge unless it would cross the other end of either.
static bool find_shared_edge(const Segment *before, const Segment *after, Offset *edge) {
  Offset miter;
  if (!before->joins_next || !find_miter(before, after, &miter)) return false;
  float setback = pen.half_width * fabsf(miter.x * after->direction.x + miter.y * after->direction.y);
  if (2 * setback > fminf(before->length, after->length)) return false;
  *edge = miter;
  return true;
}

static void add_corner(Piece *piece, const Knot *knot, Offset offset, float side, float u) {
  PieceCorner *corner = &piece->corners[piece->count++];
  float w = knot->clip[3], x = side * pen.half_width * offset.x, y = side * pen.half_width * offset.y;
  *corner = (PieceCorner){
      .screen = {knot->clip[0] / w * pen.half_viewport[0] + x, knot->clip[1] / w * pen.half_viewport[1] + y},
      .w = w,
      .uv = {u, (1 + side) / 2}};
  for (int i = 0; i < 3; i++) corner->position[i] = knot->model[i] + w * (x * pen.right[i] + y * pen.up[i]);
}

static void lay_down(Piece *piece, float length) {
  if (pen.hides_overlap)
    overlap_add(piece, pen.travelled - pen.reach, pen.travelled + length);
  else
    piece_draw(piece);
  pen.travelled += length;
  piece->count = 0;
}

// Fills the gap that two square ends leave on the outside of a corner.
static void add_wedge(Piece *piece, const Segment *before, const Segment *after, float u) {
  bool turns_left = turn_between(before, after) > 0;
  float side = turns_left ? -1 : 1;
  const Knot *knot = &before->ends[1];
  Offset miter;
  add_corner(piece, knot, left_of(before), 0, u);
  add_corner(piece, knot, left_of(turns_left ? before : after), side, u);
  if (find_miter(before, after, &miter)) add_corner(piece, knot, miter, side, u);
  add_corner(piece, knot, left_of(turns_left ? after : before), side, u);
}

// `before` and `after` are NULL at the ends of an open line. u runs from `u` to `u + step`.
static void draw_segment(const Segment *before, const Segment *segment, const Segment *after, float u,
                         float step) {
  Offset start = left_of(segment), end = start;
  if (before) find_shared_edge(before, segment, &start);
  bool leaves_gap = after && !find_shared_edge(segment, after, &end) && segment->joins_next;
  Piece piece;
  piece.count = 0;
  add_corner(&piece, &segment->ends[0], start, 1, u);
  add_corner(&piece, &segment->ends[0], start, -1, u);
  add_corner(&piece, &segment->ends[1], end, -1, u + step);
  add_corner(&piece, &segment->ends[1], end, 1, u + step);
  lay_down(&piece, segment->length);
  if (!leaves_gap) return;
  add_wedge(&piece, segment, after, u + step);
  lay_down(&piece, 0);
}

// Overlaps are found on screen, which is no guide once a vertex shader moves things.
static bool must_hide_overlap(void) {
  const Pass *pass = &state.setup.pass;
  if (pass->shader) return !pass->shader->compiled.own_vertex;
  return state.setup.texture || pass->blend_mode != BLEND_ALPHA || state.color[3] != 1;
}

void draw_stroke(const float *points, size_t count, bool closed) {
  if (count < 2 || !ready_pen()) return;
  pen.segments.count = 0;
  for (size_t i = 0; i + !closed < count; i++) add_segment(points + 3 * i, points + 3 * ((i + 1) % count));
  size_t total = pen.segments.count;
  pen.hides_overlap = total > 1 && must_hide_overlap();
  pen.travelled = 0;
  // An outline is one shape. An open line that comes back across itself passes over itself, as a trail
  // should.
  pen.reach = closed && state.setup.pass.pipeline.depth_test == DEPTH_OFF ? INFINITY : 4 * pen.half_width;
  batch_begin_pieces();
  for (size_t i = 0; i < total; i++) {
    const Segment *before = closed || i > 0 ? &pen.segments.items[(i + total - 1) % total] : NULL;
    const Segment *after = closed || i + 1 < total ? &pen.segments.items[(i + 1) % total] : NULL;
    draw_segment(before, &pen.segments.items[i], after, (float)i / (float)total, 1 / (float)total);
  }
  if (pen.hides_overlap) overlap_finish();
  batch_end_pieces();
}

static void release(void) { ARRAY_FREE(pen.segments); }
ROOT_STATE(pen, LIFETIME_CONTEXT, release)
