#include "draw/stroke.h"

#include "base/array.h"
#include "base/root.h"
#include "draw/dashes.h"
#include "draw/overlap.h"
#include "render/batch.h"
#include "render/shader.h"

#include <float.h>
#include <math.h>

// Unless the sketch sets a limit, a corner whose mitre would be longer than this many half widths is
// bevelled. A path has a web canvas's limit. Other lines are often data, which that would give spikes.
static const float LINE_MITER_LIMIT = 3, PATH_MITER_LIMIT = 10;
// In pixels: how far a round join or cap may stray, and the shortest pattern that shows as dashes.
static const float ROUNDNESS = 0.08F, SHORTEST_PATTERN = 0.25F;

// Widths are worked out in pixels, and carried back to model space so that strokes batch like any shape.
static struct {
  unsigned setup_version; // with the model matrix, what the pen was measured for
  Matrix model, mvp;
  bool has_inverse;
  Float4 right, up; // one pixel in model space, at w = 1
  float half_width, half_viewport[2];
  float miter_limit;
  bool is_dashed, hides_overlap;
  float travelled,
      reach; // pixels along the line: so far, and back to the last piece that it must not overlap
  Segments segments, dashes;
} pen;

// Finds the inverse's first two columns, which in 2D take far less than all four.
static bool invert_across(const Matrix *matrix, Float4 *right, Float4 *up) {
  const float *m = matrix->m;
  if (matrix_is_affine(m) && m[2] == 0 && m[6] == 0 && m[10] != 0) {
    double straight = (double)m[0] * m[5], crossed = (double)m[1] * m[4], scale = 1 / (straight - crossed);
    *right = (Float4){(float)(m[5] * scale), (float)(-m[1] * scale)};
    *up = (Float4){(float)(-m[4] * scale), (float)(m[0] * scale)};
    return fabs(straight - crossed) > FLT_EPSILON * (fabs(straight) + fabs(crossed));
  }
  Matrix inverse;
  if (!matrix_invert(&inverse, matrix)) return false;
  *right = float4_load(inverse.m);
  *up = float4_load(inverse.m + 4);
  return true;
}

static void measure_pen(void) {
  const Pass *pass = &state.setup.pass;
  pen.setup_version = state.setup_version;
  pen.model = state.model;
  Matrix model = state.model;
  if (model.m[8] == 0 && model.m[9] == 0 && model.m[10] == 0)
    model.m[10] = 1; // flattened, as by scale(x, y, 0)
  matrix_multiply(&pen.mvp, &state.setup.view_projection, &model);
  pen.has_inverse = invert_across(&pen.mvp, &pen.right, &pen.up);
  pen.half_viewport[0] = (float)pass->pipeline.viewport.width / 2;
  pen.half_viewport[1] = (float)pass->pipeline.viewport.height / 2;
  pen.half_width = state.setup.line_width * pass->canvas->density / 2;
  pen.right /= pen.half_viewport[0];
  pen.up /= pen.half_viewport[1];
  const LineStyle *style = &state.setup.line;
  float pattern = 0;
  for (int i = 0; i < style->dash_count; i++) pattern += style->dashes[i];
  pen.is_dashed = pattern * pass->canvas->density >= SHORTEST_PATTERN;
}

static inline bool ready_pen(float miter_limit) {
  if (pen.setup_version != state.setup_version ||
      memcmp((void *)&pen.model, (void *)&state.model, sizeof pen.model) != 0)
    measure_pen();
  pen.miter_limit = state.setup.line.miter_limit > 0 ? state.setup.line.miter_limit : miter_limit;
  pen.travelled = 0;
  return pen.has_inverse;
}

static inline Float4 to_clip(const float *point) {
  return float4_transform(pen.mvp.m, (Float4){point[0], point[1], point[2], 1});
}

// Returns the length in pixels from one place in clip space to another, or 0 if it is of no use.
static inline float measure_segment(Float4 from, Float4 to, Offset *direction) {
  Float4 along = to / to[3] - from / from[3];
  float x = along[0] * pen.half_viewport[0], y = along[1] * pen.half_viewport[1];
  float length = sqrtf(x * x + y * y);
  *direction = (Offset){x / length, y / length};
  return length > 1e-3F && !isinf(length) ? length : 0;
}

static Knot knot_at(const float *point) {
  Knot knot = {{point[0], point[1], point[2]}, 0, {0}};
  float4_store(knot.clip, to_clip(point));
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

static void add_segment(const float *from, const float *to, bool ends_smoothly) {
  Segment segment = {
      .ends = {knot_at(from), knot_at(to)}, .joins_next = true, .ends_smoothly = ends_smoothly};
  if (!clip_to_near_plane(&segment)) return;
  segment.length = measure_segment(float4_load(segment.ends[0].clip), float4_load(segment.ends[1].clip),
                                   &segment.direction);
  if (segment.length > 0) ARRAY_PUSH(pen.segments, segment);
}

static Offset left_of(const Segment *segment) {
  return (Offset){-segment->direction.y, segment->direction.x};
}

static float turn_between(const Segment *before, const Segment *after) {
  return before->direction.x * after->direction.y - before->direction.y * after->direction.x;
}

static LineJoin join_after(const Segment *segment) {
  return segment->ends_smoothly ? JOIN_ROUND : state.setup.line.join;
}

// Where the two left edges meet, in half widths. False where the corner is too sharp. Any join is a mitre
// where that looks no different.
static bool find_miter(const Segment *before, const Segment *after, Offset *miter) {
  Offset a = left_of(before), b = left_of(after);
  float closeness = 1 + a.x * b.x + a.y * b.y;
  float limit = join_after(before) == JOIN_MITER ? pen.miter_limit : fminf(1 + ROUNDNESS / pen.half_width, 2);
  if (closeness < 2 / (limit * limit)) return false;
  *miter = (Offset){(a.x + b.x) / closeness, (a.y + b.y) / closeness};
  return true;
}

// Two segments can end on one slanted edge unless it would cross the other end of either.
static bool find_shared_edge(const Segment *before, const Segment *after, Offset *edge) {
  Offset miter;
  if (!find_miter(before, after, &miter)) return false;
  float setback = pen.half_width * fabsf(miter.x * after->direction.x + miter.y * after->direction.y);
  if (2 * setback > fminf(before->length, after->length)) return false;
  *edge = miter;
  return true;
}

// `offset` is in half widths. `side` runs from -1 on the right of the line to 1 on its left.
static inline void add_corner(Piece *piece, const Knot *knot, Offset offset, float side) {
  PieceCorner *corner = &piece->corners[piece->count++];
  float w = knot->clip[3], x = pen.half_width * offset.x, y = pen.half_width * offset.y;
  *corner = (PieceCorner){
      .screen = {knot->clip[0] / w * pen.half_viewport[0] + x, knot->clip[1] / w * pen.half_viewport[1] + y},
      .w = w,
      .uv = {knot->u, (1 + side) / 2}};
  for (int i = 0; i < 3; i++) corner->position[i] = knot->model[i] + w * (x * pen.right[i] + y * pen.up[i]);
}

static Offset scaled(Offset offset, float factor) { return (Offset){offset.x * factor, offset.y * factor}; }

static Offset turned(Offset offset, float cosine, float sine) {
  return (Offset){offset.x * cosine - offset.y * sine, offset.x * sine + offset.y * cosine};
}

static void lay_down(Piece *piece, float length) {
  if (pen.hides_overlap)
    overlap_add(piece, pen.travelled - pen.reach, pen.travelled + length);
  else
    piece_draw(piece);
  pen.travelled += length;
  piece->count = 0;
}

// Fans out from the piece's one corner to an arc round the knot, which runs anticlockwise. With `spins`, the
// arc crosses from one side of the line to the other.
static void add_arc(Piece *piece, const Knot *knot, Offset from, Offset to, float sweep, float side,
                    bool spins) {
  enum { MAX_PIECES = 64 };
  float step = sqrtf(8 * ROUNDNESS / pen.half_width);
  int count = 2 * (int)fminf(1 + sweep / (2 * step), MAX_PIECES);
  PieceCorner pivot = piece->corners[0];
  for (int i = 0; i < count; i += 2) {
    piece->corners[0] = pivot;
    piece->count = 1;
    for (int k = i + (spins && i == 0); k <= i + 2; k++) {
      float angle = sweep * (float)k / (float)count;
      add_corner(piece, knot, k == count ? to : turned(from, cosf(angle), sinf(angle)),
                 spins ? side * cosf(angle) : side);
    }
    lay_down(piece, 0);
  }
}

// Fills the gap that two square ends leave on the outside of a corner.
static void add_wedge(Piece *piece, const Segment *before, const Segment *after) {
  float turn = turn_between(before, after), side = turn > 0 ? -1 : 1;
  const Knot *knot = &before->ends[1];
  Offset from = scaled(left_of(turn > 0 ? before : after), side),
         to = scaled(left_of(turn > 0 ? after : before), side), miter;
  add_corner(piece, knot, (Offset){0}, 0);
  bool is_mitred = find_miter(before, after, &miter);
  if (!is_mitred && join_after(before) == JOIN_ROUND) {
    add_arc(piece, knot, from, to, atan2f(fabsf(turn), from.x * to.x + from.y * to.y), side, false);
    return;
  }
  add_corner(piece, knot, from, side);
  if (is_mitred) add_corner(piece, knot, scaled(miter, side), side);
  add_corner(piece, knot, to, side);
  lay_down(piece, 0);
}

// `end` is 0 or 1.
static void add_cap(Piece *piece, const Segment *segment, int end) {
  const Knot *knot = &segment->ends[end];
  float side = end ? -1 : 1;
  Offset from = scaled(left_of(segment), side), to = scaled(from, -1);
  add_corner(piece, knot, from, side);
  if (state.setup.line.cap == CAP_ROUND) {
    add_arc(piece, knot, from, to, (float)M_PI, side, true);
    return;
  }
  add_corner(piece, knot, turned(from, 1, 1), side);
  add_corner(piece, knot, turned(from, -1, 1), -side);
  add_corner(piece, knot, to, -side);
  lay_down(piece, 0);
}

// `before` and `after` are NULL where the line ends.
static void draw_segment(const Segment *before, const Segment *segment, const Segment *after) {
  Offset start = left_of(segment), end = start;
  if (before) find_shared_edge(before, segment, &start);
  bool leaves_gap = after && !find_shared_edge(segment, after, &end),
       has_caps = state.setup.line.cap != CAP_BUTT;
  Piece piece;
  piece.count = 0;
  if (!before && has_caps) add_cap(&piece, segment, 0);
  if (segment->length > 0) {
    add_corner(&piece, &segment->ends[0], start, 1);
    add_corner(&piece, &segment->ends[0], scaled(start, -1), -1);
    add_corner(&piece, &segment->ends[1], scaled(end, -1), -1);
    add_corner(&piece, &segment->ends[1], end, 1);
    lay_down(&piece, segment->length);
  }
  if (leaves_gap) add_wedge(&piece, segment, after);
  if (!after && has_caps) add_cap(&piece, segment, 1);
}

// Overlaps are found on screen, which is no guide once a vertex shader moves things.
static bool must_hide_overlap(void) {
  const Pass *pass = &state.setup.pass;
  if (pass->shader) return !pass->shader->compiled.own_vertex;
  return state.setup.texture || pass->blend_mode != BLEND_ALPHA || state.color[3] != 1 || pass->gradient ||
         pass->clip;
}

// A line with no length shows only its caps.
static void add_dot(const float *point) {
  Knot knot = knot_at(point);
  if (state.setup.line.cap != CAP_BUTT && knot.clip[2] + knot.clip[3] >= 0 &&
      isfinite(knot.clip[0] + knot.clip[1]))
    ARRAY_PUSH(pen.segments, (Segment){{knot, knot}, .direction = {1, 0}});
}

// Caps then hide every gap, and cutting would only pile them up.
static bool dashes_merge(void) {
  float period = (float)dashes_period();
  return state.setup.line.cap != CAP_BUTT && period * period < 8 * ROUNDNESS * pen.half_width;
}

// `is_smooth` may be NULL. The result lasts until the next call.
static const Segments *find_segments(const float *points, const bool *is_smooth, size_t count, bool closed) {
  pen.segments.count = 0;
  for (size_t i = 0; i + !closed < count; i++) {
    size_t next = i + 1 < count ? i + 1 : 0;
    add_segment(points + 3 * i, points + 3 * next, is_smooth && is_smooth[next]);
  }
  size_t total = pen.segments.count;
  if (total == 0) add_dot(points);
  if (total == 0) return &pen.segments;
  ARRAY_LAST(pen.segments).joins_next &= closed;
  for (size_t i = 0; i < total; i++)
    for (size_t end = 0; end < 2; end++) pen.segments.items[i].ends[end].u = (float)(i + end) / (float)total;
  if (!pen.is_dashed) return &pen.segments;
  if (dashes_merge()) {
    ARRAY_EACH (segment, pen.segments) segment->ends_smoothly = true;
    return &pen.segments;
  }
  const Shader *shader = state.setup.pass.shader;
  bool may_move = shader && shader->compiled.own_vertex;
  dashes_cut(&pen.segments, may_move ? INFINITY : pen.half_width * (pen.miter_limit + 2), &pen.dashes);
  return &pen.dashes;
}

static void draw_segments(const Segments *segments) {
  ARRAY_EACH (segment, *segments) {
    const Segment *last = &ARRAY_LAST(*segments), *before = segment > segments->items ? segment - 1 : last;
    draw_segment(before->joins_next ? before : NULL, segment,
                 !segment->joins_next ? NULL
                 : segment < last     ? segment + 1
                                      : segments->items);
  }
}

// A shape covers no pixel twice. An open line that comes back across itself passes over itself, as a trail
// should, and so does anything whose parts may lie at different depths.
static void begin_shape(bool has_several_parts, bool is_one_shape) {
  pen.hides_overlap = has_several_parts && must_hide_overlap();
  pen.reach =
      is_one_shape && state.setup.pass.pipeline.depth_test == DEPTH_OFF ? INFINITY : 4 * pen.half_width;
  batch_begin_pieces();
}

static void end_shape(void) {
  if (pen.hides_overlap) overlap_finish();
  batch_end_pieces();
}

// The commonest line is one quad, with no joins, caps, dashes or overlaps to look for.
static bool draw_plain_segment(const float *from, const float *to) {
  Float4 a = to_clip(from), b = to_clip(to);
  if (pen.is_dashed || state.setup.line.cap != CAP_BUTT || !(a[2] + a[3] >= 0 && b[2] + b[3] >= 0))
    return false;
  Offset direction;
  if (measure_segment(a, b, &direction) == 0) return true;
  Float4 left = pen.half_width * -direction.y * pen.right + pen.half_width * direction.x * pen.up;
  Float4 start = {from[0], from[1], from[2]}, end = {to[0], to[1], to[2]};
  Float4 corners[] = {start + a[3] * left, start - a[3] * left, end - b[3] * left, end + b[3] * left};
  BatchRoom room = batch_triangles(state.setup.texture, 4, 2);
#pragma GCC unroll 4
  for (int i = 0; i < 4; i++)
    batch_vertex(&room, corners[i][0], corners[i][1], corners[i][2], i >= 2, i % 3 == 0);
  batch_fan(&room, 4, false);
  return true;
}

void draw_stroke(const float *points, size_t count, bool closed) {
  if (count < 2 || !ready_pen(LINE_MITER_LIMIT)) return;
  if (count == 2 && !closed && draw_plain_segment(points, points + 3)) return;
  const Segments *segments = find_segments(points, NULL, count, closed);
  begin_shape(segments->count > 1, closed);
  draw_segments(segments);
  end_shape();
}

void draw_strokes(const Polylines *lines) {
  if (!ready_pen(PATH_MITER_LIMIT)) return;
  begin_shape(true, true);
  ARRAY_EACH (contour, lines->contours)
    draw_segments(find_segments(lines->points.items + 3 * contour->first,
                                lines->is_smooth.items + contour->first, contour->count, contour->is_closed));
  end_shape();
}

static void release(void) {
  ARRAY_FREE(pen.segments);
  ARRAY_FREE(pen.dashes);
}
ROOT_STATE(pen, LIFETIME_CONTEXT, release)
