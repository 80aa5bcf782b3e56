#include "draw/shapes.h"

#include "base/memory.h"
#include "base/triangulate.h"
#include "draw/discs.h"
#include "draw/stroke.h"

#include <math.h>

enum { MAX_QUARTER_STEPS = 64, MAX_OUTLINE = 4 * (MAX_QUARTER_STEPS + 1) + 1 };

typedef struct {
  float points[3 * MAX_OUTLINE];
  size_t count;
} Outline;

static void add_corner(Outline *outline, float x, float y) {
  float *point = outline->points + 3 * outline->count++;
  point[0] = x;
  point[1] = y;
  point[2] = 0;
}

// Keeps a curve within about an eighth of a pixel of the true one. So too the outer edge of its stroke, which
// turns faster at the tips of an ellipse that is `stretch` times as long as it is wide.
static int quarter_steps(float x, float y, float radius, float stretch) {
  float pixels = fabsf(radius) * state_pixels_per_unit(x, y);
  if (state.setup.outline)
    pixels += state.setup.line_width * state.setup.pass.canvas->density / 2 * stretch * stretch;
  float steps = 1.625F * sqrtf(pixels) + 0.1F;
  if (state.setup.outline && state.setup.line.dash_count) // the ends of a dash slant by half a step
    steps = fmaxf(steps, 2 * state.setup.line_width * state.setup.pass.canvas->density);
  if (steps >= MAX_QUARTER_STEPS) return MAX_QUARTER_STEPS;
  return steps > 2 ? (int)steps : 2;
}

// Cosines and sines round a circle of 4 * steps, with the first pair repeated at the end.
static const float *unit_circle(int steps) {
  static float table[(MAX_QUARTER_STEPS + 1) * (4 * MAX_QUARTER_STEPS + 2)];
  float *circle = table + (size_t)((steps - 1) * (4 * steps + 2));
  if (circle[0] == 1) return circle;
  for (size_t i = 0; i <= 4 * (size_t)steps; i++) {
    circle[2 * i] = (float)cos(M_PI_2 * (double)i / steps);
    circle[2 * i + 1] = (float)sin(M_PI_2 * (double)i / steps);
  }
  return circle;
}

static void add_vertices(BatchRoom *room, const float *points, size_t count, Box bounds) {
  float across = bounds.width != 0 ? 1 / bounds.width : 0, down = bounds.height != 0 ? 1 / bounds.height : 0;
  float top = bounds.y;
  if (!state_y_is_up()) {
    top += bounds.height;
    down = -down;
  }
  for (const float *p = points; count-- > 0; p += 3)
    batch_vertex(room, p[0], p[1], p[2], (p[0] - bounds.x) * across, (p[1] - top) * down);
}

// The outline's angle must grow. Its triangles face the viewer whichever way y runs.
static void fill_fan(const Outline *outline, Box bounds) {
  BatchRoom room = batch_triangles(state.setup.texture, outline->count, outline->count - 2);
  add_vertices(&room, outline->points, outline->count, bounds);
  batch_fan(&room, (uint32_t)outline->count, state_y_is_up());
}

static void draw_convex(const Outline *outline, Box bounds) {
  if (state.setup.outline)
    draw_stroke(outline->points, outline->count, true);
  else
    fill_fan(outline, bounds);
}

void draw_point(float x, float y, float z) {
  BatchRoom room = batch_point();
  batch_vertex(&room, x, y, z, 0.5F, 0.5F);
}

static inline void add_quad(Texture *texture, float left, float top, float right, float bottom,
                            const Region *region) {
  BatchRoom room = batch_triangles(texture, 4, 2);
  batch_vertex(&room, left, top, 0, region->left, region->top);
  batch_vertex(&room, left, bottom, 0, region->left, region->bottom);
  batch_vertex(&room, right, bottom, 0, region->right, region->bottom);
  batch_vertex(&room, right, top, 0, region->right, region->top);
  batch_triangle(&room, 0, 1, 2);
  batch_triangle(&room, 0, 2, 3);
}

void draw_quad(Texture *texture, Region edges, Region region) {
  add_quad(texture, edges.left, edges.top, edges.right, edges.bottom, &region);
}

void draw_image(Texture *texture, float x, float y, float width, float height) {
  static const Region WHOLE = {0, 1, 1, 0};
  float top = state_y_is_up() ? y + height : y, down = state_y_is_up() ? -height : height;
  if (batch_square(texture, x, top, width, down)) return;
  add_quad(texture, x, top, x + width, state_y_is_up() ? y : y + height, &WHOLE);
}

// The coordinates of the centres of the first and the last texel that a span touches.
static void find_centres(float from, float length, float size, float *least, float *greatest) {
  const float rounding = 1e-3F;
  float first = floorf(fminf(from, from + length) + rounding);
  float last = ceilf(fmaxf(from, from + length) - rounding) - 1;
  *least = (first + 0.5F) / size;
  *greatest = (fmaxf(first, last) + 0.5F) / size;
}

void draw_image_part(Texture *texture, Box box, Box part) {
  float width = (float)texture->spec.width, height = (float)texture->spec.height, bounds[4];
  find_centres(part.x, part.width, width, &bounds[0], &bounds[2]);
  find_centres(height - part.y, -part.height, height, &bounds[1], &bounds[3]);
  bool is_up = state_y_is_up();
  Region edges = {box.x, is_up ? box.y + box.height : box.y, box.x + box.width,
                  is_up ? box.y : box.y + box.height};
  Region region = {part.x / width, 1 - part.y / height, (part.x + part.width) / width,
                   1 - (part.y + part.height) / height};
  batch_part(texture, &edges, &region, bounds);
}

static Box with_positive_size(Box box) {
  return (Box){fminf(box.x, box.x + box.width), fminf(box.y, box.y + box.height), fabsf(box.width),
               fabsf(box.height)};
}

void draw_rect(Box box, float radius) {
  if (!(radius > 0) && !state.setup.outline) {
    draw_image(state.setup.texture, box.x, box.y, box.width, box.height);
    return;
  }
  box = with_positive_size(box);
  radius = fminf(fmaxf(radius, 0), fminf(box.width, box.height) / 2);
  int steps = radius > 0 ? quarter_steps(box.x, box.y, radius, 1) : 0;
  const float *circle = unit_circle(steps ? steps : 1);
  Outline outline;
  outline.count = 0;
  add_corner(&outline, box.x + radius, box.y); // dashes start here, as on a web canvas
  for (int turn = 0; turn < 4; turn++) {
    int corner = (turn + 3) % 4;
    float x = corner == 0 || corner == 3 ? box.x + box.width - radius : box.x + radius;
    float y = corner < 2 ? box.y + box.height - radius : box.y + radius;
    const float *unit = circle + 2 * (size_t)(corner * steps);
    for (int i = 0; i <= steps; i++, unit += 2)
      add_corner(&outline, x + radius * unit[0], y + radius * unit[1]);
  }
  outline.count--;
  draw_convex(&outline, box);
}

static void fill_ellipse(float x, float y, float radius_x, float radius_y, const float *unit,
                         uint32_t corners) {
  BatchRoom room = batch_triangles(state.setup.texture, corners, corners - 2);
  // The fourth lane, which a position leaves free, carries u.
  Float4 centre = room.columns[0] * x + room.columns[1] * y + room.columns[3];
  Float4 across = room.columns[0] * radius_x, down = room.columns[1] * radius_y;
  centre[3] = across[3] = 0.5F;
  float up = state_y_is_up() ? 0.5F : -0.5F;
  for (uint32_t i = 0; i < corners; i++, unit += 2)
    batch_placed_vertex(&room, centre + across * unit[0] + down * unit[1], 0.5F + up * unit[1]);
  batch_fan(&room, corners, state_y_is_up());
}

void draw_ellipse(float x, float y, float radius_x, float radius_y) {
  radius_x = fabsf(radius_x);
  radius_y = fabsf(radius_y);
  if (!state.setup.outline && draw_disc(x, y, radius_x, radius_y)) return;
  float longer = radius_x > radius_y ? radius_x : radius_y,
        shorter = radius_x > radius_y ? radius_y : radius_x;
  int steps = quarter_steps(x, y, longer, shorter > 0 ? longer / shorter : 1);
  const float *unit = unit_circle(steps);
  if (!state.setup.outline) {
    fill_ellipse(x, y, radius_x, radius_y, unit, 4 * (uint32_t)steps);
    return;
  }
  Outline outline;
  outline.count = 0;
  for (int i = 0; i < 4 * steps; i++, unit += 2)
    add_corner(&outline, x + radius_x * unit[0], y + radius_y * unit[1]);
  draw_stroke(outline.points, outline.count, true);
}

void draw_arc(float x, float y, float radius, float from, float to) {
  float start = fminf(from, to), sweep = fabsf(to - from);
  if (sweep >= 2 * (float)M_PI) draw_ellipse(x, y, radius, radius);
  if (!(sweep > 0 && sweep < 2 * (float)M_PI)) return;
  int steps = 1 + (int)(sweep / (float)M_PI_2 * (float)quarter_steps(x, y, radius, 1));
  Outline outline;
  outline.count = 0;
  add_corner(&outline, x, y);
  for (int i = 0; i <= steps; i++) {
    float angle = start + sweep * (float)i / (float)steps;
    add_corner(&outline, x + radius * cosf(angle), y + radius * sinf(angle));
  }
  if (state.setup.outline)
    draw_stroke(outline.points + 3, outline.count - 1, false);
  else
    fill_fan(&outline, (Box){x - radius, y - radius, 2 * radius, 2 * radius});
}

Box box_round(const float *points, size_t count) {
  float left = points[0], right = left, top = points[1], bottom = top;
  for (const float *p = points; count-- > 0; p += 3) {
    left = fminf(left, p[0]);
    right = fmaxf(right, p[0]);
    top = fminf(top, p[1]);
    bottom = fmaxf(bottom, p[1]);
  }
  return (Box){left, top, right - left, bottom - top};
}

void draw_triangles(const Triangles *triangles, bool reversed) {
  size_t count = triangles->points.count / 3;
  if (!triangles->indices.count) return;
  BatchRoom room = batch_triangles(state.setup.texture, count, triangles->indices.count / 3);
  add_vertices(&room, triangles->points.items, count, box_round(triangles->points.items, count));
  for (size_t i = 0; i < triangles->indices.count; i += 3) {
    const uint32_t *corners = triangles->indices.items + i;
    batch_triangle(&room, corners[0], corners[1 + reversed], corners[2 - reversed]);
  }
}

// The axis along which a polygon shows most area, by Newell's method, and whether it turns clockwise about
// that. Where its loops cancel out, it is the axis along which the polygon is thinnest.
static size_t facing_axis(const float *points, size_t count, bool *is_clockwise) {
  float normal[3] = {0}, travel[3] = {0};
  for (const float *a = points + 3 * (count - 1), *b = points; b < points + 3 * count; a = b, b += 3) {
    for (size_t axis = 0; axis < 3; axis++) {
      normal[axis] += (a[(axis + 1) % 3] - b[(axis + 1) % 3]) * (a[(axis + 2) % 3] + b[(axis + 2) % 3]);
      travel[axis] += fabsf(a[axis] - b[axis]);
    }
  }
  size_t best = fabsf(normal[1]) > fabsf(normal[2]) ? 1 : 2;
  if (fabsf(normal[0]) > fabsf(normal[best])) best = 0;
  for (size_t axis = 0; normal[best] == 0 && axis < 3; axis++)
    if (travel[axis] < travel[best]) best = axis;
  *is_clockwise = normal[best] < 0;
  return best;
}

// It turns one way at every corner, and goes round once.
static bool is_convex(const float *flat, size_t count) {
  int turns[2] = {0}, reversals = 0;
  for (size_t i = 0; i < count; i++) {
    const float *a = flat + 2 * i, *b = flat + 2 * ((i + 1) % count), *c = flat + 2 * ((i + 2) % count);
    float turn = (b[0] - a[0]) * (c[1] - b[1]) - (b[1] - a[1]) * (c[0] - b[0]);
    if (turn == 0) return false;
    turns[turn > 0]++;
    reversals += (b[0] > a[0]) != (c[0] > b[0]);
  }
  return (!turns[0] || !turns[1]) && reversals <= 2;
}

// Ear clipping is far quicker than the tessellator, but only right where no edges cross. A search that would
// cost more than the clipping is given up.
static bool seems_simple(const Outlines *outlines, const float *flat) {
  enum { TRIES_FOR_EACH = 256 };
  size_t count = outlines->contours->count;
  return count == 3 || is_convex(flat, count) ||
         !tessellate_count_crossings(outlines, 1, TRIES_FOR_EACH * count).count;
}

bool draw_polygon(const float *points, size_t count, Error *error) {
  if (state.setup.outline) draw_stroke(points, count, true);
  if (state.setup.outline || count < 3) return true;
  float few[2 * MAX_OUTLINE], *flat = count <= MAX_OUTLINE ? few : memory_new(count, 2 * sizeof *flat);
  bool is_clockwise, filled = true;
  Outlines outlines = {points, &(Contour){0, count, true}, 1, facing_axis(points, count, &is_clockwise)};
  for (size_t i = 0; i < count; i++) {
    flat[2 * i] = points[3 * i + (outlines.axis + 1) % 3];
    flat[2 * i + 1] = points[3 * i + (outlines.axis + 2) % 3];
  }
  if (seems_simple(&outlines, flat)) {
    BatchRoom room = batch_triangles(state.setup.texture, count, count - 2);
    add_vertices(&room, points, count, box_round(points, count));
    triangulate(flat, count, room.index);
    for (size_t i = 0; i < 3 * (count - 2); i++) room.index[i] += room.base;
  } else {
    Triangles triangles = {0};
    filled = tessellate(&outlines, FILL_NONZERO, &triangles, error);
    if (filled) draw_triangles(&triangles, is_clockwise);
    ARRAY_FREE(triangles.points);
    ARRAY_FREE(triangles.indices);
  }
  if (flat != few) free(flat);
  return filled;
}
