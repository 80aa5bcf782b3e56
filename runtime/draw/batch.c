#include "draw/batch.h"

#include "draw/shader.h"
#include "draw/submit.h"

// Small enough to stay in the processor's cache between being written and being sent.
enum { FULL_VERTICES = 8192 };
enum { MAX_SHAPE_VERTICES = 1 << 20 };

static const float WHITE[4] = {1, 1, 1, 1};

static struct {
  Pass pass;
  unsigned setup_version;
  Texture *texture;
  Primitive primitive;
  float point_size;
  bool alone; // it holds one shape, in model space
  bool in_pieces, has_piece;
  Matrix model;
  float color[4];
  ARRAY(BatchVertex) vertices;
  ARRAY(uint32_t) indices;
  Buffer *vertex_buffer, *index_buffer;
} batch;

static bool find_stream(void *geometry, const ProgramInput *attribute, VertexStream *stream) {
  static const struct {
    const char *name;
    int components, offset;
  } FIELDS[] = {{"a_position", 3, offsetof(BatchVertex, position)},
                {"a_uv", 2, offsetof(BatchVertex, uv)},
                {"a_color", 4, offsetof(BatchVertex, color)}};
  for (size_t i = 0; i < COUNT_OF(FIELDS); i++) {
    if (strcmp(FIELDS[i].name, attribute->name) != 0) continue;
    *stream = (VertexStream){geometry, FIELDS[i].components, sizeof(BatchVertex), FIELDS[i].offset, false};
    return attribute->type->kind == VALUE_FLOAT;
  }
  return false;
}

static void upload(Buffer **buffer, const void *bytes, size_t size) {
  if (!*buffer) *buffer = buffer_new_stream();
  buffer_stream(*buffer, bytes, size);
  object_record(batch.pass.canvas, bytes, size);
}

void batch_flush(void) {
  if (batch.vertices.count == 0) return;
  DrawRange range = {batch.primitive, NULL, 0, (int)batch.vertices.count, 1};
  upload(&batch.vertex_buffer, batch.vertices.items, batch.vertices.count * sizeof(BatchVertex));
  if (batch.primitive == PRIMITIVE_TRIANGLES) {
    upload(&batch.index_buffer, batch.indices.items, batch.indices.count * sizeof(uint32_t));
    range = (DrawRange){batch.primitive, batch.index_buffer, 0, (int)batch.indices.count, 1};
  }
  batch.vertices.count = batch.indices.count = 0;
  submit(&(Submission){.pass = &batch.pass,
                       .model = batch.alone ? &batch.model : &MATRIX_IDENTITY,
                       .color = batch.alone ? batch.color : WHITE,
                       .texture = batch.texture,
                       .line_width = 1,
                       .point_size = batch.point_size,
                       .range = range,
                       .find_stream = find_stream,
                       .geometry = batch.vertex_buffer});
  pass_drop(&batch.pass);
  object_drop(batch.texture);
}

static bool model_is_affine(void) {
  const float *m = state.model.m;
  return m[3] == 0 && m[7] == 0 && m[11] == 0 && m[15] == 1;
}

static bool can_join(Primitive primitive, const Texture *texture) {
  if (batch.alone && batch.has_piece)
    return batch.vertices.count > 0 && batch.vertices.count < MAX_SHAPE_VERTICES && batch.texture == texture;
  if (batch.vertices.count == 0 || batch.vertices.count >= FULL_VERTICES || batch.alone ||
      batch.primitive != primitive || batch.texture != texture || !model_is_affine())
    return false;
  if (batch.setup_version == state.setup_version) return true;
  if (primitive == PRIMITIVE_POINTS && batch.point_size != state.setup.point_size) return false;
  batch.setup_version = state.setup_version;
  return memcmp((void *)&batch.pass, (void *)&state.setup.pass, sizeof(Pass)) == 0;
}

static void start(Primitive primitive, Texture *texture) {
  batch_flush();
  const Pass *pass = &state.setup.pass;
  batch.pass = *pass;
  pass_retain(pass);
  batch.setup_version = state.setup_version;
  batch.texture = object_retain(texture);
  batch.primitive = primitive;
  batch.point_size = state.setup.point_size;
  batch.alone = !model_is_affine() || pass_draws_into(pass, texture) ||
                (pass->shader && (pass->shader->draws_alone || shader_reads_targets(pass->shader, pass)));
  batch.model = state.model;
  memcpy(batch.color, state.color, sizeof batch.color);
}

static BatchRoom make_room(Primitive primitive, Texture *texture, size_t vertices, size_t indices) {
  if (!can_join(primitive, texture)) start(primitive, texture);
  batch.has_piece = batch.in_pieces;
  ARRAY_RESERVE(batch.vertices, vertices);
  ARRAY_RESERVE(batch.indices, indices);
  BatchRoom room = {batch.vertices.items + batch.vertices.count, batch.indices.items + batch.indices.count,
                    (uint32_t)batch.vertices.count, state.model.m, state.color};
  batch.vertices.count += vertices;
  batch.indices.count += indices;
  if (!batch.alone) return room;
  room.transform = MATRIX_IDENTITY.m;
  if (!batch.pass.shader || batch.pass.shader->compiled.applies_color) room.color = WHITE;
  return room;
}

BatchRoom batch_triangles(Texture *texture, size_t vertices, size_t triangles) {
  return make_room(PRIMITIVE_TRIANGLES, texture, vertices, 3 * triangles);
}

BatchRoom batch_point(void) { return make_room(PRIMITIVE_POINTS, state.setup.texture, 1, 0); }

void batch_begin_pieces(void) { batch.in_pieces = true; }

void batch_end_pieces(void) { batch.in_pieces = batch.has_piece = false; }

void batch_close(void) {
  batch_flush();
  OBJECT_ASSIGN(batch.vertex_buffer, NULL);
  OBJECT_ASSIGN(batch.index_buffer, NULL);
  ARRAY_FREE(batch.vertices);
  ARRAY_FREE(batch.indices);
}
