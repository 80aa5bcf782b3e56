#include "formats/model/obj_mesh.h"

#include "base/triangulate.h"

#include <math.h>

// Giving up on a long chain costs a repeated vertex, and keeps the time linear.
enum { MAX_CHAIN_STEPS = 32 };

// Without smoothing groups, faces blend up to 58 degrees apart: a hexagonal prism keeps its edges.
static const float CREASE_COSINE = 0.53F;

static float dot(ObjVector a, ObjVector b) { return a.x * b.x + a.y * b.y + a.z * b.z; }

// Zero for a vector that has no direction.
static inline ObjVector direction_of(double x, double y, double z) {
  double length = sqrt(x * x + y * y + z * z);
  if (!isnormal(length)) return (ObjVector){0};
  double scale = 1 / length;
  return (ObjVector){(float)(x * scale), (float)(y * scale), (float)(z * scale)};
}

// Summing a fan's areas suits concave and bent faces too.
static ObjVector face_normal(const ObjMesh *mesh, const ObjCorner *corners, size_t count) {
  ObjVector origin = mesh->positions.items[corners[0].position];
  double x = 0, y = 0, z = 0, ax = 0, ay = 0, az = 0;
  for (size_t i = 1; i < count; i++) {
    ObjVector point = mesh->positions.items[corners[i].position];
    double bx = (double)point.x - origin.x, by = (double)point.y - origin.y, bz = (double)point.z - origin.z;
    x += ay * bz - az * by;
    y += az * bx - ax * bz;
    z += ax * by - ay * bx;
    ax = bx, ay = by, az = bz;
  }
  return direction_of(x, y, z);
}

static bool has_normal(const ObjMesh *mesh, ObjCorner corner) {
  if (corner.normal == OBJ_NONE) return false;
  ObjVector normal = mesh->normals.items[corner.normal];
  return isnormal(dot(normal, normal));
}

static uint32_t add_normal(ObjMesh *mesh, ObjVector normal) {
  ARRAY_PUSH(mesh->normals, normal);
  return (uint32_t)mesh->normals.count - 1;
}

static uint32_t find_blend(ObjMesh *mesh, uint32_t position, uint32_t smoothing, ObjVector face) {
  if (!mesh->newest_blend) mesh->newest_blend = memory_new(mesh->positions.count, sizeof(uint32_t));
  uint32_t *newest = &mesh->newest_blend[position];
  for (uint32_t link = *newest, steps = 0; link && steps < MAX_CHAIN_STEPS; steps++) {
    const ObjBlend *blend = &mesh->blends.items[link - 1];
    if (blend->smoothing == smoothing &&
        (smoothing != OBJ_SMOOTH_BY_ANGLE || dot(blend->first_face, face) > CREASE_COSINE))
      return blend->normal;
    link = blend->older;
  }
  ARRAY_PUSH(mesh->blends, (ObjBlend){face, smoothing, add_normal(mesh, (ObjVector){0}), *newest});
  *newest = (uint32_t)mesh->blends.count;
  return ARRAY_LAST(mesh->blends).normal;
}

// Weighting by the corner's angle makes a normal independent of how its faces were split.
static float corner_angle(const ObjMesh *mesh, const ObjCorner *corners, size_t count, size_t index) {
  const ObjVector *positions = mesh->positions.items;
  ObjVector at = positions[corners[index].position];
  ObjVector back = positions[corners[(index ? index : count) - 1].position];
  ObjVector ahead = positions[corners[index + 1 < count ? index + 1 : 0].position];
  double ax = back.x - at.x, ay = back.y - at.y, az = back.z - at.z;
  double bx = ahead.x - at.x, by = ahead.y - at.y, bz = ahead.z - at.z;
  double lengths = sqrt((ax * ax + ay * ay + az * az) * (bx * bx + by * by + bz * bz));
  float cosine = isnormal(lengths) ? (float)((ax * bx + ay * by + az * bz) / lengths) : 0;
  const float limit = 0.9999999F; // so that a sliver still counts for something
  return acosf(cosine > limit ? limit : cosine < -limit ? -limit : cosine);
}

static uint32_t blend_normal(ObjMesh *mesh, uint32_t position, uint32_t smoothing, ObjVector face,
                             float weight) {
  uint32_t index = find_blend(mesh, position, smoothing, face);
  ObjVector *sum = &mesh->normals.items[index];
  *sum = (ObjVector){sum->x + weight * face.x, sum->y + weight * face.y, sum->z + weight * face.z};
  return index;
}

static inline uint32_t add_vertex(ObjMesh *mesh, ObjCorner corner, uint32_t older) {
  mesh->has_uvs |= corner.uv != OBJ_NONE;
  ARRAY_PUSH(mesh->vertices, (ObjVertex){corner, older});
  return (uint32_t)mesh->vertices.count - 1;
}

static inline uint32_t share_vertex(ObjMesh *mesh, ObjCorner corner) {
  if (!mesh->newest_vertex) mesh->newest_vertex = memory_new(mesh->positions.count, sizeof(uint32_t));
  uint32_t *newest = &mesh->newest_vertex[corner.position];
  for (uint32_t link = *newest, steps = 0; link && steps < MAX_CHAIN_STEPS; steps++) {
    const ObjVertex *vertex = &mesh->vertices.items[link - 1];
    if (vertex->corner.uv == corner.uv && vertex->corner.normal == corner.normal) return link - 1;
    link = vertex->older;
  }
  *newest = add_vertex(mesh, corner, *newest) + 1;
  return *newest - 1;
}

static void find_vertices(ObjMesh *mesh, const ObjCorner *corners, size_t count, uint32_t smoothing,
                          uint32_t *vertices) {
  ObjVector face = {0};
  bool face_known = false;
  uint32_t flat_normal = OBJ_NONE;
  for (size_t i = 0; i < count; i++) {
    ObjCorner corner = corners[i];
    if (has_normal(mesh, corner)) {
      vertices[i] = share_vertex(mesh, corner);
      continue;
    }
    if (!face_known) face = face_normal(mesh, corners, count);
    face_known = true;
    if (smoothing == OBJ_FLAT || dot(face, face) == 0) {
      if (flat_normal == OBJ_NONE) flat_normal = add_normal(mesh, face);
      corner.normal = flat_normal;
      vertices[i] = add_vertex(mesh, corner, 0);
    } else {
      corner.normal =
          blend_normal(mesh, corner.position, smoothing, face, corner_angle(mesh, corners, count, i));
      vertices[i] = share_vertex(mesh, corner);
    }
  }
}

// The face as seen along the axis nearest to its normal.
static const float *flatten(ObjMesh *mesh, const ObjCorner *corners, size_t count) {
  ObjVector normal = face_normal(mesh, corners, count);
  float x = fabsf(normal.x), y = fabsf(normal.y), z = fabsf(normal.z);
  bool along_x = x > y && x > z, along_y = !along_x && y > z;
  ARRAY_RESERVE(mesh->outline, 2 * count);
  for (size_t i = 0; i < count; i++) {
    ObjVector point = mesh->positions.items[corners[i].position];
    mesh->outline.items[2 * i] = along_x ? point.z : point.x;
    mesh->outline.items[2 * i + 1] = along_y ? point.z : point.y;
  }
  return mesh->outline.items;
}

static inline uint32_t *add_indices(ObjMesh *mesh, uint32_t material, size_t count) {
  while (material >= mesh->triangles.count) ARRAY_PUSH(mesh->triangles, (ObjIndices){0});
  ObjIndices *triangles = &mesh->triangles.items[material];
  ARRAY_RESERVE(*triangles, count);
  triangles->count += count;
  return triangles->items + triangles->count - count;
}

void obj_mesh_add_loose(ObjMesh *mesh, const ObjCorner *corners, size_t count, uint32_t material) {
  find_vertices(mesh, corners, count, OBJ_FLAT, add_indices(mesh, material, count));
}

void obj_mesh_add_face(ObjMesh *mesh, const ObjCorner *corners, size_t count, uint32_t smoothing,
                       uint32_t material) {
  size_t index_count = 3 * (count - 2);
  uint32_t *indices = add_indices(mesh, material, index_count);
  if (count == 3) {
    find_vertices(mesh, corners, count, smoothing, indices);
    return;
  }
  ARRAY_RESERVE(mesh->face_vertices, count);
  find_vertices(mesh, corners, count, smoothing, mesh->face_vertices.items);
  triangulate(flatten(mesh, corners, count), count, indices);
  for (size_t i = 0; i < index_count; i++) indices[i] = mesh->face_vertices.items[indices[i]];
}

static void gather_indices(ObjMesh *mesh, ModelData *model) {
  ARRAY_EACH (triangles, mesh->triangles) {
    ModelPart part = {model->index_count, (uint32_t)triangles->count, (uint32_t)model->parts.count,
                      MODEL_TRIANGLES};
    ARRAY_PUSH(model->parts, part);
    model->index_count += part.count;
  }
  // Growing the first material's array in place spares most models a copy.
  model->indices = memory_resize(mesh->triangles.items[0].items, model->index_count, sizeof(uint32_t));
  mesh->triangles.items[0] = (ObjIndices){0};
  for (size_t i = 1; i < model->parts.count; i++) {
    ObjIndices *triangles = &mesh->triangles.items[i];
    if (!triangles->count) continue;
    memcpy(model->indices + model->parts.items[i].first, triangles->items,
           triangles->count * sizeof(uint32_t));
    ARRAY_FREE(*triangles);
  }
}

static float *gather_normals(ObjMesh *mesh) {
  ARRAY_EACH (normal, mesh->normals) {
    *normal = direction_of(normal->x, normal->y, normal->z);
    if (dot(*normal, *normal) == 0) normal->z = 1;
  }
  ObjVector *normals = memory_new(mesh->vertices.count, sizeof *normals);
  for (size_t i = 0; i < mesh->vertices.count; i++)
    normals[i] = mesh->normals.items[mesh->vertices.items[i].corner.normal];
  ARRAY_FREE(mesh->normals);
  return (float *)normals;
}

static float *gather_uvs(ObjMesh *mesh) {
  ObjUv *uvs = memory_new(mesh->vertices.count, sizeof *uvs);
  for (size_t i = 0; i < mesh->vertices.count; i++) {
    uint32_t uv = mesh->vertices.items[i].corner.uv;
    if (uv != OBJ_NONE) uvs[i] = mesh->uvs.items[uv];
  }
  ARRAY_FREE(mesh->uvs);
  return (float *)uvs;
}

static float *gather_by_position(const ObjMesh *mesh, const float *values, size_t width) {
  float *gathered = memory_new(mesh->vertices.count, width * sizeof *gathered);
  for (size_t i = 0; i < mesh->vertices.count; i++)
    memcpy(gathered + i * width, values + mesh->vertices.items[i].corner.position * width,
           width * sizeof *gathered);
  return gathered;
}

void obj_mesh_finish(ObjMesh *mesh, ModelData *model) {
  ARRAY_FREE(mesh->blends);
  gather_indices(mesh, model);
  model->vertex_count = (uint32_t)mesh->vertices.count;
  model->normals = gather_normals(mesh);
  if (mesh->has_uvs) model->uvs = gather_uvs(mesh);
  model->positions = gather_by_position(mesh, (const float *)mesh->positions.items, 3);
  if (mesh->colors.count) model->colors = gather_by_position(mesh, (const float *)mesh->colors.items, 4);
}

void obj_mesh_free(ObjMesh *mesh) {
  ARRAY_EACH (triangles, mesh->triangles) ARRAY_FREE(*triangles);
  ARRAY_FREE(mesh->triangles);
  ARRAY_FREE(mesh->positions);
  ARRAY_FREE(mesh->colors);
  ARRAY_FREE(mesh->uvs);
  ARRAY_FREE(mesh->normals);
  ARRAY_FREE(mesh->vertices);
  ARRAY_FREE(mesh->blends);
  ARRAY_FREE(mesh->outline);
  ARRAY_FREE(mesh->face_vertices);
  free(mesh->newest_vertex);
  free(mesh->newest_blend);
  *mesh = (ObjMesh){0};
}
