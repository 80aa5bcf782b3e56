#include "draw/mesh.h"

#include "base/hash.h"
#include "base/text.h"
#include "draw/batch.h"
#include "draw/submit.h"

#include <math.h>

static void destroy(void *object) {
  Mesh *mesh = object;
  ARRAY_EACH (attribute, mesh->attributes) {
    free(attribute->name);
    object_drop(attribute->floats);
    object_drop(attribute->integers);
  }
  ARRAY_FREE(mesh->attributes);
  object_drop(mesh->indices);
}

const ObjectType MESH_TYPE = {"mesh", destroy};

Mesh *mesh_new(Primitive primitive, int vertex_count) {
  Mesh *mesh = object_new(&MESH_TYPE, sizeof *mesh);
  mesh->primitive = primitive;
  mesh->vertex_count = vertex_count;
  mesh->object.recipe = primitive;
  return mesh;
}

// A sum, since a script's attributes arrive in no fixed order.
static void record_part(Mesh *mesh, const char *name, const void *bytes, size_t size) {
  if (objects_recording()) mesh->object.recipe += hash_bytes(hash_string(0, name), bytes, size);
}

bool mesh_add_attribute(Mesh *mesh, const char *name, int components, const float *values, Error *error) {
  size_t size = (size_t)mesh->vertex_count * (size_t)components * sizeof *values;
  Buffer *buffer = buffer_new(values, size, error);
  if (!buffer) return false;
  ARRAY_PUSH(mesh->attributes, (MeshAttribute){string_copy(name), components, buffer, NULL});
  record_part(mesh, name, values, size);
  return true;
}

bool mesh_set_indices(Mesh *mesh, const uint32_t *indices, int count, Error *error) {
  Buffer *buffer = buffer_new(indices, (size_t)count * sizeof *indices, error);
  if (!buffer) return false;
  object_drop(mesh->indices);
  mesh->indices = buffer;
  mesh->index_count = count;
  record_part(mesh, "", indices, buffer->size);
  return true;
}

MeshAttribute *mesh_find(const Mesh *mesh, const char *name) {
  ARRAY_EACH (attribute, mesh->attributes)
    if (strcmp(attribute->name, name) == 0) return attribute;
  return NULL;
}

void mesh_update(Mesh *mesh, MeshAttribute *attribute, int first, int count, const float *values) {
  size_t stride = (size_t)attribute->components * sizeof *values;
  buffer_write(attribute->floats, (size_t)first * stride, values, (size_t)count * stride);
  OBJECT_ASSIGN(attribute->integers, NULL);
  object_record(mesh, &first, sizeof first);
  record_part(mesh, attribute->name, values, (size_t)count * stride);
}

int mesh_length(const Mesh *mesh) { return mesh->indices ? mesh->index_count : mesh->vertex_count; }

int mesh_triangle_count(const Mesh *mesh) {
  int length = mesh_length(mesh);
  if (mesh->primitive == PRIMITIVE_TRIANGLES) return length / 3;
  return mesh->primitive < PRIMITIVE_LINES && length > 2 ? length - 2 : 0;
}

static float *read_back(const MeshAttribute *attribute) {
  float *values = memory_new(attribute->floats->size, 1);
  buffer_read(attribute->floats, 0, values, attribute->floats->size);
  return values;
}

void mesh_bounds(const Mesh *mesh, double least[3], double most[3]) {
  for (int axis = 0; axis < 3; axis++) least[axis] = most[axis] = 0;
  const MeshAttribute *position = mesh_find(mesh, "a_position");
  if (!position) return;
  float *values = read_back(position);
  const float *point = values;
  for (int i = 0; i < mesh->vertex_count; i++, point += position->components) {
    for (int axis = 0; axis < 3 && axis < position->components; axis++) {
      least[axis] = i ? fmin(least[axis], point[axis]) : point[axis];
      most[axis] = i ? fmax(most[axis], point[axis]) : point[axis];
    }
  }
  free(values);
}

static Buffer *as_integers(MeshAttribute *attribute) {
  if (attribute->integers) return attribute->integers;
  float *values = read_back(attribute);
  for (size_t i = 0; i < attribute->floats->size / sizeof *values; i++) {
    uint32_t bits = (uint32_t)(int64_t)fmin(fmax(values[i], INT32_MIN), UINT32_MAX);
    memcpy(&values[i], &bits, sizeof bits);
  }
  Error ignored;
  attribute->integers = buffer_new(values, attribute->floats->size, &ignored);
  free(values);
  return attribute->integers;
}

static bool find_stream(void *geometry, const ProgramInput *input, VertexStream *stream) {
  MeshAttribute *attribute = mesh_find(geometry, input->name);
  if (!attribute) return false;
  bool whole = input->type->kind == VALUE_INT || input->type->kind == VALUE_UINT;
  *stream = (VertexStream){whole ? as_integers(attribute) : attribute->floats, attribute->components,
                           attribute->components * (int)sizeof(float), 0};
  return stream->buffer != NULL;
}

MeshDraw mesh_default_draw(const Mesh *mesh) {
  return (MeshDraw){&state.model, state.color, state.setup.texture, 0, mesh_length(mesh)};
}

void draw_mesh(Mesh *mesh, const MeshDraw *draw) {
  batch_flush();
  const Setup *setup = &state.setup;
  object_record_use(setup->pass.canvas, mesh);
  submit(&(Submission){.pass = &setup->pass,
                       .model = draw->model,
                       .color = draw->color,
                       .texture = draw->texture,
                       .line_width = setup->line_width,
                       .point_size = setup->point_size,
                       .has_normals = mesh->primitive < PRIMITIVE_LINES && mesh_find(mesh, "a_normal"),
                       .wire = setup->outline,
                       .range = {mesh->primitive, mesh->indices, draw->first, draw->count},
                       .find_stream = find_stream,
                       .geometry = mesh});
}
