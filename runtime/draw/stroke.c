#include "draw/stroke.h"

#include "base/array.h"
#include "draw/batch.h"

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
} pen;

static ARRAY(Segment) segments;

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
  ARRAY_PUSH(segments, segment);
}

static Offset left_of(const Segment *segment) {
  return (Offset){-segment->direction.y, segment->direction.x};
}

static float turn_between(const Segment *before, const Segment *after) {
  return before->direction.x * after->direction.y - before->direction.y * after->direction.x;
}

// Where the two left edges meet, in half widths. False where the corner is too sharp or its sides too short.
static bool find_miter(const Segment *before, const Segment *after, Offset *miter) {
  Offset a = left_of(before), b = left_of(after);
  float closeness = 1 + a.x * b.x + a.y * b.y;
  if (!before->joins_next || closeness < 2 / (MITER_LIMIT * MITER_LIMIT)) return false;
  float setback = pen.half_width * fabsf(turn_between(before, after)) / closeness;
  if (setback > fminf(before->length, after->length)) return false;
  *miter = (Offset){(a.x + b.x) / closeness, (a.y + b.y) / closeness};
  return true;
}

static void add_vertex(BatchRoom *room, const Knot *knot, Offset offset, float side, float u) {
  float scale = side * pen.half_width * knot->clip[3], point[3];
  for (int i = 0; i < 3; i++)
    point[i] = knot->model[i] + scale * (offset.x * pen.right[i] + offset.y * pen.up[i]);
  batch_vertex(room, point[0], point[1], point[2], u, (1 + side) / 2);
}

// `before` and `after` are NULL at the ends of an open line. u runs from `u` to `u + step`.
static void draw_segment(const Segment *before, const Segment *segment, const Segment *after, float u,
                         float step) {
  Offset start = left_of(segment), end = start;
  if (before) find_miter(before, segment, &start);
  bool bevel = after && !find_miter(segment, after, &end) && segment->joins_next;
  BatchRoom room = batch_triangles(state.setup.texture, bevel ? 6 : 4, bevel ? 3 : 2);
  add_vertex(&room, &segment->ends[0], start, 1, u);
  add_vertex(&room, &segment->ends[0], start, -1, u);
  add_vertex(&room, &segment->ends[1], end, -1, u + step);
  add_vertex(&room, &segment->ends[1], end, 1, u + step);
  batch_triangle(&room, 0, 1, 2);
  batch_triangle(&room, 0, 2, 3);
  if (!bevel) return;
  bool turns_left = turn_between(segment, after) > 0;
  add_vertex(&room, &segment->ends[1], end, 0, u + step);
  add_vertex(&room, &segment->ends[1], left_of(after), turns_left ? -1 : 1, u + step);
  batch_triangle(&room, 4, turns_left ? 2 : 5, turns_left ? 5 : 3);
}

void draw_stroke(const float *points, size_t count, bool closed) {
  if (count < 2 || !ready_pen()) return;
  segments.count = 0;
  for (size_t i = 0; i + !closed < count; i++) add_segment(points + 3 * i, points + 3 * ((i + 1) % count));
  size_t total = segments.count;
  batch_begin_pieces();
  for (size_t i = 0; i < total; i++) {
    const Segment *before = closed || i > 0 ? &segments.items[(i + total - 1) % total] : NULL;
    const Segment *after = closed || i + 1 < total ? &segments.items[(i + 1) % total] : NULL;
    draw_segment(before, &segments.items[i], after, (float)i / (float)total, 1 / (float)total);
  }
  batch_end_pieces();
}

void stroke_close(void) { ARRAY_FREE(segments); }
