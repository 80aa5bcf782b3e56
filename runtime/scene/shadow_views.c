#include "scene/shadow_views.h"

#include "base/memory.h"

// The blur's radius is a share of a usual caster's radius, within limits that are shares of a tile.
static const float SOFTNESS = 0.035F, LEAST_BLUR = 1.0F / 340, MOST_BLUR = 1.0F / 60;
static const float WIDEST_CONE = 1.15F, LARGEST_SUBJECT = 6; // the second in usual radii

// The casters as a light sees them.
typedef struct {
  Box3 all, shadowed;     // the second is the part in which shadows can lie
  Box3 subjects;          // round those in view that are of a usual size
  float radius, distance; // of a usual one
} Extent;

bool caster_marks_light(const CasterShape *shape, const PunctualLight *light) {
  bool is_inside = light->has_position && shape->is_convex;
  for (int i = 0; i < 3; i++)
    is_inside &= fabsf(light->position[i] - box_centre(shape->bounds)[i]) <
                 (shape->bounds.most[i] - shape->bounds.least[i]) / 4;
  return is_inside;
}

// Something convex casts no shadow on itself, so the largest such thing, which is usually a floor, need not
// be covered, unless something may be anywhere over it.
static const CasterShape *find_floor(const CasterShape *shapes, size_t count) {
  const CasterShape *floor = NULL;
  for (const CasterShape *shape = shapes; shape < shapes + count; shape++)
    if (shape->is_convex && (!floor || shape->radius > floor->radius)) floor = shape;
  return count > 1 ? floor : NULL;
}

static int by_size(const void *a, const void *b) {
  return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

// The lower median, so that one wall does not count for as much as one figure.
static float usual_radius(const CasterShape *shapes, size_t count, const CasterShape *floor) {
  float *radii = memory_new(count, sizeof *radii);
  size_t listed = 0;
  for (const CasterShape *shape = shapes; shape < shapes + count; shape++)
    if (shape != floor && shape->radius > 0) radii[listed++] = shape->radius;
  qsort(radii, listed, sizeof *radii, by_size);
  float usual = radii[listed ? (listed - 1) / 2 : 0];
  free(radii);
  return usual;
}

static Extent measure(const Matrix *view, const CasterShape *shapes, size_t count) {
  const CasterShape *floor = find_floor(shapes, count);
  Extent extent = {BOX_EMPTY, BOX_EMPTY, BOX_EMPTY, usual_radius(shapes, count, floor), 0};
  bool is_known = true;
  for (const CasterShape *shape = shapes; shape < shapes + count; shape++) {
    Box3 box = box_transformed(shape->bounds, view);
    extent.all = box_union(extent.all, box);
    is_known &= !shape->may_move;
    if (shape == floor) continue;
    extent.shadowed = box_union(extent.shadowed, box);
    if (shape->is_in_view && shape->radius <= LARGEST_SUBJECT * extent.radius)
      extent.subjects = box_union(extent.subjects, box);
  }
  if (!is_known) extent.shadowed = extent.all;
  if (box_is_empty(extent.subjects)) extent.subjects = extent.shadowed;
  extent.distance = fmaxf(float4_length(box_centre(extent.subjects)), box_radius(extent.subjects));
  return extent;
}

static Matrix view_from(const PunctualLight *light, bool is_turned) {
  double eye[3], target[3], up[3] = {0};
  for (int i = 0; i < 3; i++) {
    eye[i] = light->has_position ? light->position[i] : 0;
    target[i] = eye[i] + (is_turned ? light->direction[i] : i == 2 ? -1.0 : 0.0);
  }
  up[is_turned && fabsf(light->direction[1]) > 0.99F ? 0 : 1] = 1;
  Matrix view = MATRIX_IDENTITY;
  matrix_look_at(&view, eye, target, up, &(Error){0});
  return view;
}

// Leaves room for the blur in `half`, which is half the tile's width, and returns the blur's share of that.
static float fit_blur(float *half, float blur) {
  float share = fminf(fmaxf(blur / (2 * *half), LEAST_BLUR), MOST_BLUR);
  *half *= 1 + 12 * share;
  return share;
}

static float half_width(Box3 box) {
  return fmaxf(box.most[0] - box.least[0], box.most[1] - box.least[1]) / 2;
}

static void fit_sun(ShadowView *fitted, const Extent *extent) {
  float half = half_width(extent->shadowed), closer = half_width(extent->subjects),
        radius = box_radius(extent->all);
  Float4 middle = box_centre(extent->shadowed);
  fitted->blur_share = fit_blur(&half, SOFTNESS * extent->radius);
  fitted->blur = 2 * half * fitted->blur_share;
  matrix_ortho(&fitted->projection,
               (double[]){middle[0] - half, middle[0] + half, middle[1] - half, middle[1] + half,
                          -extent->all.most[2] - radius, radius - extent->all.least[2]},
               &(Error){0});
  if (fitted->blur_share > LEAST_BLUR || !(closer > 0 && closer < half / 2)) return;
  float share = fit_blur(&closer, SOFTNESS * extent->radius);
  Float4 shift = (middle - box_centre(extent->subjects)) / closer;
  fitted->zoom = (Float4){half / closer, shift[0], shift[1], share};
  fitted->tiles = 2;
}

ShadowView shadow_view_fit(const PunctualLight *light, const CasterShape *shapes, size_t count) {
  bool is_all_round = light->has_position && !(light->cone[1] > 0 && light->cone[1] < WIDEST_CONE);
  ShadowView fitted = {view_from(light, !is_all_round), MATRIX_IDENTITY, .tiles = is_all_round ? 6 : 1};
  Extent extent = measure(&fitted.view, shapes, count);
  if (!light->has_position) {
    fit_sun(&fitted, &extent);
    return fitted;
  }
  float half = is_all_round ? 1 : tanf(light->cone[1]),
        far = float4_length(box_centre(extent.all)) + 1.1F * box_radius(extent.all);
  fitted.blur_share = fit_blur(&half, SOFTNESS * extent.radius / extent.distance);
  fitted.blur = 2 * half * fitted.blur_share;
  matrix_perspective(&fitted.projection, 2 * atanf(half), 1, fminf(far, extent.distance) / 200, far,
                     &(Error){0});
  return fitted;
}

// It matches what luster_unshadowed in shaders/include/luster/material.glsl does to a place.
void shadow_view_camera(const ShadowView *fitted, int tile, Matrix *view, Matrix *projection) {
  Matrix turn = {{[15] = 1}}, zoom = MATRIX_IDENTITY;
  for (int row = 0; row < 3; row++)
    turn.m[4 * ((tile / 2 + 1 + row) % 3) + row] = row == 2 && tile % 2 ? -1 : 1;
  matrix_multiply(view, fitted->tiles == 6 ? &turn : &MATRIX_IDENTITY, &fitted->view);
  if (fitted->tiles == 2 && tile == 1) {
    matrix_translate(&zoom, fitted->zoom[1], fitted->zoom[2], 0);
    matrix_scale(&zoom, fitted->zoom[0], fitted->zoom[0], 1);
  }
  matrix_multiply(projection, &zoom, &fitted->projection);
}
