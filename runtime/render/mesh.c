#include "render/mesh.h"

#include "base/hash.h"
#include "base/text.h"
#include "base/versions.h"
#include "render/attributes.h"
#include "render/batch.h"
#include "render/shader.h"

static void destroy(void *object) {
  Mesh *mesh = object;
  ARRAY_EACH (attribute, mesh->attributes) {
    free(attribute->name);
    object_drop(attribute->buffer);
  }
  ARRAY_FREE(mesh->attributes);
  object_drop(mesh->indices);
}

static void **part(void *object, size_t index) {
  Mesh *mesh = object;
  return index < mesh->attributes.count ? (void **)&mesh->attributes.items[index].buffer : NULL;
}

// The buffers are not retained.
static void copy_layout(Mesh *to, const Mesh *from) {
  Object own = to->object;
  *to = *from;
  to->object = own;
  memset(&to->attributes, 0, sizeof to->attributes);
  ARRAY_EACH (attribute, from->attributes) {
    ARRAY_PUSH(to->attributes, *attribute);
    ARRAY_LAST(to->attributes).name = string_copy(attribute->name);
  }
}

static void discard(void *saved) {
  Mesh *mesh = saved;
  ARRAY_EACH (attribute, mesh->attributes) free(attribute->name);
  ARRAY_FREE(mesh->attributes);
  free(mesh);
}

static void *save(void *mesh, void *spare) {
  if (spare) discard(spare);
  Mesh *saved = memory_new(1, sizeof *saved);
  copy_layout(saved, mesh);
  return saved;
}

static void restore(void *object, void *saved) {
  Mesh *mesh = object;
  destroy(mesh);
  copy_layout(mesh, saved);
  ARRAY_EACH (attribute, mesh->attributes) object_retain(attribute->buffer);
  object_retain(mesh->indices);
}

static size_t weigh(const void *mesh) {
  return ((const Mesh *)mesh)->attributes.capacity * sizeof(MeshAttribute);
}

const ObjectType MESH_TYPE = {"mesh", destroy, part, &(const Saver){save, restore, discard, .weigh = weigh}};

Mesh *mesh_new(Primitive primitive, int vertex_count) {
  Mesh *mesh = object_new(&MESH_TYPE, sizeof *mesh);
  mesh->primitive = primitive;
  mesh->vertex_count = vertex_count;
  mesh->object.content_hash = primitive;
  return mesh;
}

void mesh_set_patch(Mesh *mesh, int vertices) {
  mesh->patch = vertices;
  object_record(mesh, &vertices, sizeof vertices);
}

// A sum, since a script's attributes arrive in no fixed order.
void mesh_add_buffer(Mesh *mesh, const char *name, Buffer *buffer, bool per_instance) {
  ARRAY_PUSH(mesh->attributes, (MeshAttribute){string_copy(name), object_retain(buffer), per_instance});
  mesh->object.content_hash += hash_string(buffer->object.content_hash + per_instance, name);
  mesh->has_positions |= strcmp(name, "a_position") == 0;
  mesh->has_normals |= strcmp(name, "a_normal") == 0;
  mesh->has_instanced |= per_instance;
}

bool mesh_add_attribute(Mesh *mesh, const char *name, int components, const float *values, Error *error) {
  Buffer *buffer = buffer_new((BufferShape){SCALAR_FLOAT, components, mesh->vertex_count, components, false},
                              values, error);
  if (buffer) mesh_add_buffer(mesh, name, buffer, false);
  object_drop(buffer);
  return buffer != NULL;
}

bool mesh_set_indices(Mesh *mesh, const uint32_t *indices, int count, Error *error) {
  Buffer *buffer = buffer_new((BufferShape){SCALAR_UINT, 1, count, 1, true}, indices, error);
  if (!buffer) return false;
  object_drop(mesh->indices);
  mesh->indices = buffer;
  mesh->index_count = count;
  object_record_use(mesh, buffer);
  return true;
}

void mesh_set_content_hash(Mesh *mesh, uint64_t content_hash) {
  mesh->object.content_hash = content_hash;
  ARRAY_EACH (attribute, mesh->attributes) attribute->buffer->object.content_hash = 0;
}

MeshAttribute *mesh_find(const Mesh *mesh, const char *name) {
  ARRAY_EACH (attribute, mesh->attributes)
    if (strcmp(attribute->name, name) == 0) return attribute;
  return NULL;
}

void mesh_list_names(const Mesh *mesh, const char *names[MESH_MAX_ATTRIBUTES + 1]) {
  ARRAY_EACH (attribute, mesh->attributes)
    if (!string_starts_with(attribute->name, GLSL_RESERVED_PREFIX)) *names++ = attribute->name;
  *names = NULL;
}

const MeshAttribute *mesh_shortest_instanced(const Mesh *mesh) {
  const MeshAttribute *shortest = NULL;
  ARRAY_EACH (attribute, mesh->attributes)
    if (attribute->per_instance &&
        (!shortest || attribute->buffer->shape.count < shortest->buffer->shape.count))
      shortest = attribute;
  return shortest;
}

int mesh_length(const Mesh *mesh) { return mesh->indices ? mesh->index_count : mesh->vertex_count; }

int mesh_triangle_count(const Mesh *mesh) {
  return primitive_corners(mesh->primitive) == 3 ? primitive_count(mesh->primitive, mesh_length(mesh)) : 0;
}

void mesh_bounds(const Mesh *mesh, double least[3], double most[3]) {
  for (int axis = 0; axis < 3; axis++) least[axis] = most[axis] = 0;
  const MeshAttribute *position = mesh_find(mesh, "a_position");
  if (!position) return;
  BufferShape shape = position->buffer->shape;
  uint32_t *numbers = memory_new(position->buffer->size, 1);
  buffer_read(position->buffer, 0, shape.count, numbers);
  const uint32_t *point = numbers;
  for (int i = 0; i < shape.count; i++, point += shape.components) {
    for (int axis = 0; axis < 3 && axis < shape.components; axis++) {
      double value = scalar_unpack(shape.scalar, point[axis]);
      if (i == 0 || value < least[axis]) least[axis] = value;
      if (i == 0 || value > most[axis]) most[axis] = value;
    }
  }
  free(numbers);
}

Box3 mesh_box(Mesh *mesh) {
  const MeshAttribute *position = mesh_find(mesh, "a_position");
  if (!position || (mesh->measured.buffer == position->buffer->object.number &&
                    mesh->measured.version == position->buffer->version))
    return mesh->measured.box;
  double least[3], most[3];
  mesh_bounds(mesh, least, most);
  mesh->measured.buffer = position->buffer->object.number;
  mesh->measured.version = position->buffer->version;
  for (int i = 0; i < 3; i++)
    mesh->measured.box.least[i] = (float)least[i], mesh->measured.box.most[i] = (float)most[i];
  return mesh->measured.box;
}

static bool find_stream(void *geometry, const ProgramInput *input, VertexStream *stream) {
  const MeshAttribute *attribute = mesh_find(geometry, input->name);
  if (!attribute) return false;
  ValueKind kind = input->type->kind;
  Scalar scalar = kind == VALUE_INT ? SCALAR_INT : kind == VALUE_UINT ? SCALAR_UINT : SCALAR_FLOAT;
  BufferShape shape = attribute->buffer->shape;
  *stream = (VertexStream){buffer_as(attribute->buffer, scalar), shape.components,
                           shape.stride * (int)sizeof(float), 0, attribute->per_instance};
  return stream->buffer != NULL;
}

MeshDraw mesh_default_draw(const Mesh *mesh) {
  return (MeshDraw){&state.model, state.color, state.setup.texture, 0, mesh_length(mesh), .instances = 1};
}

void draw_mesh(Mesh *mesh, const MeshDraw *draw) {
  const Setup *setup = &state.setup;
  if (objects_recording()) object_record_use(setup->pass.canvas, mesh);
  const Shader *shader = setup->pass.shader;
  if (!mesh->has_positions || (shader && shader->has_custom_attributes)) {
    const char *given[MESH_MAX_ATTRIBUTES + 1];
    mesh_list_names(mesh, given);
    attributes_check_mesh(shader, given);
  }
  batch_submit(&(Submission){
      .pass = &setup->pass,
      .model = draw->model,
      .color = draw->color,
      .texture = draw->texture,
      .sampling = draw->sampling,
      .shading = draw->shading,
      .line_width = setup->line_width,
      .point_size = setup->point_size,
      .has_normals = mesh->has_normals && primitive_corners(mesh->primitive) == 3,
      .has_instanced = mesh->has_instanced,
      .fills_viewport = draw->fills_viewport,
      .hidden_side = draw->hidden_side,
      .wire = setup->outline,
      .range = {mesh->primitive, mesh->indices, draw->first, draw->count, draw->instances, 0, mesh->patch},
      .find_stream = find_stream,
      .geometry = mesh});
}
