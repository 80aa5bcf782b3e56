#include "draw/ribbon.h"

#include "draw/billboard.h"
#include "render/batch.h"

#include <math.h>

// A place where the strip is cut across.
typedef struct {
  Float4 point;
  float share; // of the length
  float index; // among the points, with a fraction between two
} Rib;

typedef ARRAY(Rib) Ribs;

static Float4 point_at(const Ribbon *ribbon, size_t index) {
  const float *point = ribbon->points + 3 * index;
  return (Float4){point[0], point[1], point[2]};
}

static float next_stop(const Ribbon *ribbon, const RibbonRamp *ramp, float share) {
  float parts = (float)ramp->count - 1;
  return ramp->count == ribbon->count || parts < 1 ? INFINITY : (floorf(share * parts + 1e-3F) + 1) / parts;
}

// Points that repeat are left out, and there is a rib at each stop of the ramps.
static void list_ribs(const Ribbon *ribbon, Ribs *ribs) {
  double length = 0, travelled = 0;
  for (size_t i = 1; i < ribbon->count; i++)
    length += float4_length(point_at(ribbon, i) - point_at(ribbon, i - 1));
  if (!isnormal(length)) return;
  ARRAY_PUSH(*ribs, (Rib){point_at(ribbon, 0), 0, 0});
  for (size_t i = 1; i < ribbon->count; i++) {
    Float4 from = point_at(ribbon, i - 1), step = point_at(ribbon, i) - from;
    float start = (float)(travelled / length), end = (float)((travelled += float4_length(step)) / length);
    float last = start;
    while (last < end) {
      float at = fminf(next_stop(ribbon, &ribbon->widths, last), next_stop(ribbon, &ribbon->colors, last));
      if (!(at > last && at < end - 1e-5F)) at = end;
      float part = (at - start) / (end - start);
      ARRAY_PUSH(*ribs, (Rib){from + step * part, at, (float)(i - 1) + part});
      last = at;
    }
  }
}

static Float4 ramp_at(const Ribbon *ribbon, const RibbonRamp *ramp, size_t width, const Rib *rib) {
  float last = (float)ramp->count - 1,
        at = fminf(ramp->count == ribbon->count ? rib->index : rib->share * last, last);
  const float *low = ramp->values + width * (size_t)at, *high = at < last ? low + width : low;
  Float4 value = {0};
  for (size_t i = 0; i < width; i++) value[i] = low[i] + (high[i] - low[i]) * (at - floorf(at));
  return value;
}

// The way that a step goes on screen, of length 1, or zeros.
static Float4 heading(const Billboard *billboard, Float4 point, Float4 step) {
  const Rect *viewport = &state.setup.pass.pipeline.viewport;
  Float4 clip = float4_load(billboard->mvp.m + 12), along = {0};
  for (size_t i = 0; i < 3; i++) {
    clip += float4_load(billboard->mvp.m + 4 * i) * point[i];
    along += float4_load(billboard->mvp.m + 4 * i) * step[i];
  }
  Float4 way =
      (along * clip[3] - clip * along[3]) * (Float4){(float)viewport->width, (float)viewport->height};
  return isnormal(float4_length(way)) ? way / float4_length(way) : (Float4){0};
}

// Half a unit to the left, for the strip before the rib and for that after it. A corner is mitred, up to
// twice that, and then returns 1. A sharper one would pinch the strip, so it has two sides.
static int find_sides(const Billboard *billboard, const Ribs *ribs, const Rib *rib, Float4 sides[2]) {
  bool is_first = rib == ribs->items, is_last = rib == &ARRAY_LAST(*ribs);
  Float4 before =
      heading(billboard, rib->point, is_first ? rib[1].point - rib->point : rib->point - rib[-1].point);
  Float4 after = is_last ? before : heading(billboard, rib->point, rib[1].point - rib->point);
  float length = float4_length(before + after);
  bool is_sharp = length < 0.999F;
  for (int i = 0; i < 2; i++) {
    Float4 way = is_sharp ? (i ? after : before) / 2 : (before + after) / (length * length);
    sides[i] = billboard->up * way[0] - billboard->right * way[1];
  }
  return 1 + is_sharp;
}

void draw_ribbon(const Ribbon *ribbon) {
  Billboard billboard = billboard_now();
  Ribs ribs = {0};
  if (billboard.has_axes) list_ribs(ribbon, &ribs);
  Float4 sides[2];
  size_t cuts = 0;
  for (size_t i = 0; ribs.count > 1 && i < ribs.count; i++)
    cuts += (size_t)find_sides(&billboard, &ribs, ribs.items + i, sides);
  BatchRoom room = cuts ? batch_triangles(ribbon->texture, 2 * cuts, 2 * (ribs.count - 1)) : (BatchRoom){0};
  Float4 tint = room.color;
  for (uint32_t i = 0, at = 0; cuts && i < ribs.count; i++) {
    const Rib *rib = ribs.items + i;
    room.color = tint * ramp_at(ribbon, &ribbon->colors, 4, rib);
    if (i > 0) {
      batch_triangle(&room, at - 2, at, at + 1);
      batch_triangle(&room, at - 2, at + 1, at - 1);
    }
    for (int k = 0, count = find_sides(&billboard, &ribs, rib, sides); k < count; k++, at += 2) {
      Float4 side = sides[k] * ramp_at(ribbon, &ribbon->widths, 1, rib)[0];
      Float4 right = rib->point - side, left = rib->point + side;
      batch_vertex(&room, right[0], right[1], right[2], rib->share, 0);
      batch_vertex(&room, left[0], left[1], left[2], rib->share, 1);
    }
  }
  ARRAY_FREE(ribs);
}
