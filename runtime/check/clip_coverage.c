#include "check/clip_coverage.h"

#include <math.h>

enum { SPECK_SIDE = 4 };

static TABLE(Program *) capturers;

static const Program *capturer_for(const Compiled *compiled) {
  size_t count = capturers.records.count;
  Program **capturer = TABLE_AT(capturers, compiled->hash | 1);
  if (capturers.records.count == count) return *capturer;
  *capturer = check_new_capturer(compiled, compiled->listings[GLSL_VERTEX]->text);
  return *capturer;
}

static void include(Box *box, const Box *other) {
  for (int i = 0; i < 2; i++) {
    box->least[i] = fminf(box->least[i], other->least[i]);
    box->most[i] = fmaxf(box->most[i], other->most[i]);
  }
}

static Box box_of_rect(Rect rect) {
  return (Box){{(float)rect.x, (float)rect.y},
               {(float)rect.x + (float)rect.width, (float)rect.y + (float)rect.height}};
}

static Box within(Box box, Rect rect) {
  Box limit = box_of_rect(rect);
  for (int i = 0; i < 2; i++) {
    box.least[i] = fmaxf(box.least[i], limit.least[i]);
    box.most[i] = fminf(box.most[i], limit.most[i]);
  }
  return box;
}

static Box padded(Box box, float margin) {
  return (Box){{box.least[0] - margin, box.least[1] - margin}, {box.most[0] + margin, box.most[1] + margin}};
}

// A shape that passes the eye may reach anywhere.
static Box pixels_of(float (*corners)[4], int count, Rect viewport) {
  Box box = NOWHERE;
  for (int i = 0; i < count; i++) {
    if (!(corners[i][3] > 0)) return box_of_rect(viewport);
    float x = (float)viewport.x + (corners[i][0] / corners[i][3] + 1) / 2 * (float)viewport.width;
    float y = (float)viewport.y + (corners[i][1] / corners[i][3] + 1) / 2 * (float)viewport.height;
    include(&box, &(Box){{x, y}, {x, y}});
  }
  return box;
}

static bool all_beyond(float (*corners)[4], int count, int axis, float side) {
  for (int i = 0; i < count; i++)
    if (side * corners[i][axis] <= corners[i][3]) return false;
  return true;
}

static Fate clipping_of(float (*corners)[4], int count) {
  bool in_front = false;
  for (int i = 0; i < count; i++) {
    if (isnan(corners[i][0] + corners[i][1] + corners[i][2] + corners[i][3])) return NOT_A_NUMBER;
    in_front |= corners[i][3] > 0;
  }
  if (!in_front) return BEHIND;
  for (int plane = 0; plane < 4; plane++)
    if (all_beyond(corners, count, plane / 2, plane % 2 ? 1 : -1)) return OFF_SCREEN;
  return all_beyond(corners, count, 2, -1) ? TOO_NEAR : all_beyond(corners, count, 2, 1) ? TOO_FAR : VISIBLE;
}

// The determinant of x, y and w is twice the area on the screen, times the three w.
static double determinant_of(float (*corners)[4]) {
  double area = 0;
  for (int i = 0; i < 3; i++) {
    const float *next = corners[(i + 1) % 3], *last = corners[(i + 2) % 3];
    area += corners[i][3] * ((double)next[0] * last[1] - (double)next[1] * last[0]);
  }
  return area;
}

static Fate facing_of(float (*corners)[4], const Pipeline *pipeline) {
  double area = determinant_of(corners), scale = (double)corners[0][3] * corners[1][3] * corners[2][3];
  if (fabs(area) <= 1e-14 * fabs(scale)) return pipeline->wire ? VISIBLE : FLAT;
  return pipeline->cull == (area > 0 ? CULL_FRONT : CULL_BACK) ? CULLED : VISIBLE;
}

static void land_shape(ClipCoverage *coverage, float (*corners)[4], int count, const CheckDraw *draw) {
  enum { LARGEST_POINT = 256 };
  const Pipeline *pipeline = draw->pipeline;
  Fate fate = clipping_of(corners, count);
  Box box = pixels_of(corners, count, pipeline->viewport);
  include(&coverage->all, &box);
  float thickness = count > 1              ? pipeline->line_width
                    : pipeline->point_size ? pipeline->point_size
                                           : LARGEST_POINT;
  box = within(padded(box, thickness / 2 + 1), texture_rect(draw->submission->pass->canvas));
  if (fate == VISIBLE && box_is_empty(within(box, pipeline->viewport))) fate = OFF_SCREEN;
  if (fate == VISIBLE && pipeline->has_scissor && box_is_empty(within(box, pipeline->scissor)))
    fate = SCISSORED;
  if (fate == VISIBLE && count == 3) fate = facing_of(corners, pipeline);
  if (fate == VISIBLE) include(&coverage->seen, &box);
  if (fate > coverage->fate) coverage->fate = fate;
}

static void measure(ClipCoverage *coverage, float (*corners)[4], size_t count) {
  for (int axis = 0; axis < 4; axis++) {
    float least = INFINITY, most = -INFINITY;
    for (size_t i = 0; i < count; i++) {
      least = fminf(least, corners[i][axis]);
      most = fmaxf(most, corners[i][axis]);
    }
    coverage->centre[axis] = (least + most) / 2;
    coverage->size = fmaxf(coverage->size, most - least);
  }
}

// The faces of a closed solid add up to nothing, and from within they all turn the same way.
static void measure_faces(ClipCoverage *coverage, float (*corners)[4], size_t count,
                          const Pipeline *pipeline) {
  double sum[2] = {0}, total = 0;
  bool any_shown = false;
  for (size_t i = 0; i < count; i += 3) {
    const float *a = corners[i], *b = corners[i + 1], *c = corners[i + 2];
    for (int axis = 0; axis < 2; axis++) {
      double across = (b[axis] - a[axis]) * (c[3] - a[3]) - (c[axis] - a[axis]) * (b[3] - a[3]);
      sum[axis] += across;
      total += fabs(across);
    }
    coverage->facing += determinant_of(corners + i);
    any_shown |= facing_of(corners + i, pipeline) == VISIBLE;
  }
  if (!any_shown && fabs(sum[0]) + fabs(sum[1]) < 1e-3 * total) coverage->fate = SURROUNDS;
}

// By the middle of its bounds, which holds still while it spins.
static float gap_of(const ClipCoverage *coverage) {
  const float *centre = coverage->centre;
  if (coverage->fate == BEHIND) return -centre[3];
  if (coverage->fate == TOO_NEAR || coverage->fate == TOO_FAR) return fabsf(centre[2]) - centre[3];
  return fmaxf(fabsf(centre[0]), fabsf(centre[1])) - centre[3];
}

static float screens_away(Box box, Rect viewport) {
  Box view = box_of_rect(viewport);
  float most = 0;
  for (int i = 0; i < 2; i++)
    most = fmaxf(most, fmaxf(box.least[i] - view.most[i], view.least[i] - box.most[i]) /
                           (view.most[i] - view.least[i]));
  return most;
}

// Geometry of about a unit, drawn where the units are pixels.
static bool is_speck(const ClipCoverage *coverage, const Submission *submission) {
  const Box *box = &coverage->all;
  const Texture *canvas = submission->pass->canvas;
  float side = SPECK_SIDE * canvas->density;
  bool at_origin = box->most[0] <= side && box->least[1] >= (float)canvas->spec.height - side;
  return submission->range.primitive < PRIMITIVE_LINES && !pass_has_perspective(submission->pass) &&
         !pass_info.output && box->most[0] - box->least[0] <= side && box->most[1] - box->least[1] <= side &&
         (float)canvas->spec.width > 4 * side && (at_origin || submission->has_normals);
}

ClipCoverage clip_coverage_measure(const CheckDraw *draw) {
  const DrawRange *range = &draw->submission->range;
  const Compiled *compiled = &draw->shader->compiled;
  size_t count = range_corner_count(range);
  if (count == 0) return (ClipCoverage){.seen = NOWHERE};
  const Program *capturer =
      count <= CHECK_MAX_CORNERS && !draw->shader->has_storage ? capturer_for(compiled) : NULL;
  if (!capturer)
    return (ClipCoverage){VISIBLE, .seen = box_of_rect(texture_rect(draw->submission->pass->canvas))};
  float(*corners)[4] = memory_new(count, sizeof *corners);
  program_use_variant(capturer, compiled->program);
  command_capture(range, corners, count);
  program_use(compiled->program);
  ClipCoverage coverage = {.seen = NOWHERE, .all = NOWHERE};
  int each = primitive_corners(range->primitive);
  for (size_t i = 0; i < count; i += (size_t)each) land_shape(&coverage, corners + i, each, draw);
  measure(&coverage, corners, count);
  if (coverage.fate == CULLED) measure_faces(&coverage, corners, count, draw->pipeline);
  free(corners);
  coverage.gap = gap_of(&coverage);
  coverage.screens = screens_away(coverage.all, draw->pipeline->viewport);
  if (coverage.fate == VISIBLE && is_speck(&coverage, draw->submission)) coverage.fate = SPECK;
  return coverage;
}

void clip_coverage_close(void) {
  ARRAY_EACH (capturer, capturers.records) program_free(*capturer);
  TABLE_FREE(capturers);
}
