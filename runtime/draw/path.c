#include "draw/path.h"

#include "base/versions.h"
#include "draw/stroke.h"
#include "gpu/device.h"

#include <math.h>

static const float PIXEL_TOLERANCE = 0.08F;

static void forget_cache(Path *path) {
  polylines_free(&path->cache.lines);
  polylines_free(&path->cache.measured);
  ARRAY_FREE(path->cache.triangles.points);
  ARRAY_FREE(path->cache.triangles.indices);
  ARRAY_FREE(path->cache.distances);
  path->cache.stroked = path->cache.filled = (Fineness){0};
}

static void destroy(void *object) {
  Path *path = object;
  forget_cache(path);
  ARRAY_FREE(path->curves.steps);
  gpu_memory_charge(&path->charged, 0);
}

static size_t weigh(const void *path) { return ((const Path *)path)->curves.steps.count * sizeof(CurveStep); }

static void copy(Path *to, const Path *from) {
  destroy(to);
  to->rule = from->rule;
  to->curves = from->curves;
  to->curves.steps.items = weigh(from) ? memory_copy(from->curves.steps.items, weigh(from)) : NULL;
  to->curves.steps.capacity = from->curves.steps.count;
}

static void *save(void *path, void *spare) {
  Path *saved = spare ? spare : memory_new(1, sizeof *saved);
  copy(saved, path);
  return saved;
}

static void restore(void *path, void *saved) { copy(path, saved); }

static void discard(void *saved) {
  destroy(saved);
  free(saved);
}

const ObjectType PATH_TYPE = {"path", destroy, NULL, &(const Saver){save, restore, discard, .weigh = weigh}};

Path *path_new(FillRule rule) {
  Path *path = object_new(&PATH_TYPE, sizeof *path);
  path->rule = rule;
  path->object.content_hash = rule;
  return path;
}

// A draw has taken all that it needs of a path, so those that wait in a batch may go on waiting.
void path_will_change(Path *path, const void *how, size_t size) {
  object_preserve(path);
  object_record(path, how, size);
  forget_cache(path);
}

bool path_charge(Path *path, Error *error) {
  size_t words = path->cache.lines.points.capacity + path->cache.triangles.points.capacity +
                 path->cache.triangles.indices.capacity + 2 * path->cache.measured.points.capacity;
  size_t bytes = sizeof *path + path->curves.steps.capacity * sizeof(CurveStep) + 4 * words;
  if (bytes <= path->charged) return true;
  if (!gpu_memory_admit(bytes - path->charged, error)) return false;
  gpu_memory_charge(&path->charged, bytes);
  return true;
}

// It holds the control points, and so the curves.
static Box rough_bounds(const Curves *curves) {
  float least[] = {INFINITY, INFINITY}, most[] = {-INFINITY, -INFINITY};
  ARRAY_EACH (step, curves->steps) {
    for (int axis = 0; axis < 2; axis++) {
      least[axis] =
          fminf(fminf(least[axis], step->to[axis]), fminf(step->controls[0][axis], step->controls[1][axis]));
      most[axis] =
          fmaxf(fmaxf(most[axis], step->to[axis]), fmaxf(step->controls[0][axis], step->controls[1][axis]));
    }
  }
  return (Box){least[0], least[1], most[0] - least[0], most[1] - least[1]};
}

static const float *point_of(const Polylines *lines, size_t index) { return lines->points.items + 3 * index; }

// The polylines are measured as if each closed one repeated its first point, and a move adds no length.
static const Polylines *measure(Path *path) {
  object_note_read(path);
  Polylines *measured = &path->cache.measured, lines = {0};
  if (measured->points.count) return measured;
  Box box = rough_bounds(&path->curves);
  curves_flatten(&path->curves, (Fineness){2e-6F * fmaxf(box.width, box.height), 0}, &lines);
  double distance = 0;
  ARRAY_EACH (contour, lines.contours) {
    const float *last = point_of(&lines, contour->first);
    for (size_t i = 0; i < contour->count + contour->is_closed; i++) {
      const float *point = point_of(&lines, contour->first + i % contour->count);
      distance += hypot((double)point[0] - last[0], (double)point[1] - last[1]);
      for (int axis = 0; axis < 3; axis++) ARRAY_PUSH(measured->points, point[axis]);
      ARRAY_PUSH(path->cache.distances, distance);
      last = point;
    }
  }
  polylines_free(&lines);
  return measured;
}

double path_length(Path *path) { return measure(path)->points.count ? ARRAY_LAST(path->cache.distances) : 0; }

void path_locate(Path *path, double share, double point[2], double *angle) {
  double length = path_length(path), wanted = fmin(fmax(share, 0), 1) * length;
  point[0] = path->curves.at[0];
  point[1] = path->curves.at[1];
  *angle = 0;
  if (!(length > 0)) return;
  const double *distances = path->cache.distances.items;
  size_t before = 0, after = path->cache.distances.count - 1;
  while (after - before > 1) {
    size_t middle = (before + after) / 2;
    *(distances[middle] < wanted || distances[middle] == 0 ? &before : &after) = middle;
  }
  const float *a = point_of(&path->cache.measured, before), *b = a + 3;
  double part = (wanted - distances[before]) / (distances[after] - distances[before]);
  for (int i = 0; i < 2; i++) point[i] = a[i] + part * ((double)b[i] - a[i]);
  *angle = atan2((double)b[1] - a[1], (double)b[0] - a[0]);
}

Box path_bounds(Path *path) {
  const Polylines *measured = measure(path);
  return measured->points.count ? box_round(measured->points.items, measured->points.count / 3) : (Box){0};
}

// Scales share steps, so that a path which is being zoomed is not flattened again in every frame.
static Fineness fineness_for(Box box, bool is_stroked) {
  float scale = 1e-6F;
  for (int corner = 0; corner < 4; corner++)
    scale = fmaxf(scale, state_pixels_per_unit(box.x + (corner & 1 ? box.width : 0),
                                               box.y + (corner & 2 ? box.height : 0)));
  scale = exp2f(ceilf(log2f(fminf(scale, 1e9F)) - 0.01F));
  float half_width = is_stroked ? state.setup.line_width * state.setup.pass.canvas->density / 2 : 0;
  return (Fineness){PIXEL_TOLERANCE / scale, half_width / scale};
}

static bool is_same(Fineness a, Fineness b) {
  return a.tolerance == b.tolerance && a.half_width == b.half_width;
}

static bool fill(Path *path, Fineness fineness, Error *error) {
  Polylines lines = {0};
  curves_flatten(&path->curves, fineness, &lines);
  Outlines outlines = {lines.points.items, lines.contours.items, lines.contours.count, 2};
  bool filled = tessellate(&outlines, path->rule, &path->cache.triangles, error);
  path->cache.filled = filled ? fineness : (Fineness){0};
  polylines_free(&lines);
  return filled;
}

bool draw_path(Path *path, Error *error) {
  object_record_use(state.setup.pass.canvas, path);
  Fineness fineness = fineness_for(rough_bounds(&path->curves), state.setup.outline);
  if (state.setup.outline) {
    if (!is_same(fineness, path->cache.stroked)) curves_flatten(&path->curves, fineness, &path->cache.lines);
    path->cache.stroked = fineness;
    draw_strokes(&path->cache.lines);
    return true;
  }
  if (!is_same(fineness, path->cache.filled) && !fill(path, fineness, error)) return false;
  draw_triangles(&path->cache.triangles, !state_y_is_up());
  return true;
}

void draw_bezier(const float controls[12]) {
  Polylines lines = {0};
  cubic_flatten(controls, fineness_for(box_round(controls, 4), true), &lines);
  draw_strokes(&lines);
  polylines_free(&lines);
}
