#include "check/clip_coverage.h"

#include <math.h>

enum { SPECK_SIDE = 4 };

static const Box NOWHERE = {{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};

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

static bool is_empty(Box box) { return box.least[0] >= box.most[0] || box.least[1] >= box.most[1]; }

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

// Returns the shape's fate. `box` has its bounds, and gets the part of the canvas that it may touch.
static Fate land_shape(const Draw *draw, float (*corners)[4], int count, Box *box) {
  enum { LARGEST_POINT = 256 };
  const Pipeline *pipeline = draw->pipeline;
  float point_size = pipeline->point_size ? pipeline->point_size : LARGEST_POINT;
  float margin = (count > 1 ? pipeline->line_width : point_size) / 2 + 1;
  Box padded = {{box->least[0] - margin, box->least[1] - margin},
                {box->most[0] + margin, box->most[1] + margin}};
  *box = within(padded, texture_rect(draw->pass->canvas));
  Fate fate = clipping_of(corners, count);
  if (fate != VISIBLE) return fate;
  if (is_empty(within(*box, pipeline->viewport))) return OFF_SCREEN;
  if (pipeline->has_scissor && is_empty(within(*box, pipeline->scissor))) return SCISSORED;
  return count == 3 ? facing_of(corners, pipeline) : VISIBLE;
}

static float screens_away(Box box, Rect rect) {
  Box view = box_of_rect(rect);
  return fmaxf(fmaxf(box.least[0] - view.most[0], view.least[0] - box.most[0]) / (float)rect.width,
               fmaxf(box.least[1] - view.most[1], view.least[1] - box.most[1]) / (float)rect.height);
}

// It goes by the centroid, which holds still while a solid spins.
static float gap_of(const Draw *draw, const ClipCoverage *coverage, Fragments corners) {
  if (coverage->fate == SCISSORED) return screens_away(coverage->all, draw->pipeline->scissor);
  double centre[4] = {0}, facing = 0;
  for (size_t i = 0; i < corners.count; i++) {
    for (int axis = 0; axis < 4; axis++) centre[axis] += corners.pixels[i][axis] / (double)corners.count;
    if (coverage->fate == CULLED && i % 3 == 0) facing += determinant_of(corners.pixels + i);
  }
  if (coverage->fate == CULLED) return (float)fabs(facing);
  if (coverage->fate == BEHIND) return (float)-centre[3];
  double reach = coverage->fate == OFF_SCREEN ? fmax(fabs(centre[0]), fabs(centre[1])) : fabs(centre[2]);
  return (float)fabs(reach - centre[3]);
}

// Whether it is geometry of about one unit, drawn where the units are pixels.
static bool is_speck(const Draw *draw, Box box) {
  const Texture *canvas = draw->pass->canvas;
  float side = SPECK_SIDE * canvas->density;
  bool at_origin = box.most[0] <= side && box.least[1] >= (float)canvas->spec.height - side;
  return primitive_corners(draw->submission->range.primitive) == 3 && !pass_has_perspective(draw->pass) &&
         !pass_info.output && box.most[0] - box.least[0] <= side && box.most[1] - box.least[1] <= side &&
         (float)canvas->spec.width > 4 * side && (at_origin || draw->submission->has_normals);
}

ClipCoverage clip_coverage_measure(const Draw *draw) {
  if (!draw->compiled->has_later_stages && range_corner_count(&draw->submission->range) == 0)
    return (ClipCoverage){0};
  Fragments corners = check_capture(draw, NULL);
  if (!corners.count) return (ClipCoverage){VISIBLE, .seen = texture_rect(draw->pass->canvas)};
  ClipCoverage coverage = {.all = NOWHERE};
  Box seen = NOWHERE;
  int each = primitive_corners(draw->submission->range.primitive);
  for (size_t i = 0; i < corners.count; i += (size_t)each) {
    // The slots of dead particles are parked far away, and say nothing of where the live ones are.
    if (draw->pass->injection && fabsf(corners.pixels[i][0]) + fabsf(corners.pixels[i][1]) > 1e10F) continue;
    Box box = pixels_of(corners.pixels + i, each, draw->pipeline->viewport);
    include(&coverage.all, &box);
    Fate fate = land_shape(draw, corners.pixels + i, each, &box);
    if (fate == VISIBLE) include(&seen, &box);
    if (fate > coverage.fate) coverage.fate = fate;
  }
  coverage.gap = gap_of(draw, &coverage, corners);
  coverage.screens = screens_away(coverage.all, draw->pipeline->viewport);
  free(corners.pixels);
  if (coverage.fate != VISIBLE) return coverage;
  int x = (int)seen.least[0], y = (int)seen.least[1];
  coverage.seen = (Rect){x, y, (int)ceilf(seen.most[0]) - x, (int)ceilf(seen.most[1]) - y};
  if (is_speck(draw, coverage.all)) coverage.fate = SPECK;
  return coverage;
}
