#include "draw/particles/surface.h"

#include "assets/model.h"

#include <math.h>

Mesh *geometry_mesh(const Object *geometry) {
  return geometry->type == &MODEL_TYPE ? ((const Model *)geometry)->contents->mesh : (Mesh *)geometry;
}

static Float4 normal_of(const Float4 corners[3]) {
  Float4 a = corners[1] - corners[0], b = corners[2] - corners[0];
  return (Float4){a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

// Every other triangle of a strip is listed the other way round.
static int corner_of(Primitive primitive, int face, int corner) {
  if (primitive == PRIMITIVE_TRIANGLE_FAN) return corner ? face + corner : 0;
  if (primitive == PRIMITIVE_TRIANGLE_STRIP) return face + (face % 2 ? 2 - corner : corner);
  return primitive == PRIMITIVE_TRIANGLES ? 3 * face + corner : face;
}

static uint32_t *read_all(const Buffer *buffer) {
  uint32_t *numbers = memory_new(buffer->size + 1, 1);
  buffer_read(buffer, 0, buffer->shape.count, numbers);
  return numbers;
}

static void read_faces(Surface *surface, const Mesh *mesh, const Buffer *positions) {
  surface->corners = mesh->primitive <= PRIMITIVE_TRIANGLE_FAN && mesh_length(mesh) >= 3 ? 3 : 1;
  Primitive primitive = surface->corners == 3 ? mesh->primitive : PRIMITIVE_POINTS;
  uint32_t *numbers = read_all(positions), *indices = mesh->indices ? read_all(mesh->indices) : NULL;
  size_t width = (size_t)positions->shape.components;
  double area = 0;
  for (int face = 0; face < primitive_count(primitive, mesh_length(mesh)); face++) {
    Float4 corners[3] = {{0}};
    for (int i = 0; i < (int)surface->corners; i++) {
      size_t at = (size_t)corner_of(primitive, face, i), vertex = indices ? indices[at] : at;
      for (size_t axis = 0; axis < 3 && axis < width; axis++)
        corners[i][axis] = (float)scalar_unpack(positions->shape.scalar, numbers[vertex * width + axis]);
      ARRAY_PUSH(surface->points, corners[i]);
    }
    float own = surface->corners == 3 ? float4_length(normal_of(corners)) : 1;
    ARRAY_PUSH(surface->areas, area += isfinite(own) ? own : 0);
  }
  free(numbers);
  free(indices);
}

void surface_follow(Surface *surface, const Mesh *mesh) {
  const MeshAttribute *position = mesh_find(mesh, "a_position");
  if (position && position->per_instance) position = NULL;
  uint64_t identity[] = {mesh->object.number, position ? position->buffer->object.number : 0,
                         position ? position->buffer->version : 0};
  if (memcmp(identity, surface->identity, sizeof identity) == 0) return;
  memcpy(surface->identity, identity, sizeof identity);
  surface->points.count = surface->areas.count = 0;
  if (position) read_faces(surface, mesh, position->buffer);
}

SurfacePoint surface_point(const Surface *surface, float which, float first, float second, bool is_flat) {
  SurfacePoint point = {{0}, {0, 1}};
  if (!surface->areas.count) return point;
  size_t low = 0;
  double wanted = which * ARRAY_LAST(surface->areas);
  for (size_t high = surface->areas.count - 1; low < high;) {
    size_t middle = (low + high) / 2;
    if (surface->areas.items[middle] > wanted)
      high = middle;
    else
      low = middle + 1;
  }
  const Float4 *corners = surface->points.items + low * surface->corners;
  point.place = corners[0];
  if (surface->corners == 3)
    point.place += sqrtf(first) * (corners[1] - corners[0] + second * (corners[2] - corners[1]));
  Float4 outwards = surface->corners == 3 && !is_flat ? normal_of(corners) : point.place;
  if (isnormal(float4_length(outwards))) point.outwards = outwards / float4_length(outwards);
  return point;
}

void surface_free(Surface *surface) {
  ARRAY_FREE(surface->points);
  ARRAY_FREE(surface->areas);
}
