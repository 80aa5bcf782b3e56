#include "gpu/webgl/pull.h"

#include "base/root.h"
#include "gpu/device.h"

#include <glad/gl.h>

enum { WIDTH = 2048, VERTICES_IN_QUAD = 6 };

typedef struct {
  uint32_t words[4];
} Texel;

static struct {
  GLuint texture;
  // One for each shape, with the numbers of its corners. Then one for each location of each vertex, and the
  // same for each instance.
  ARRAY(Texel) texels;
} pull;

static void release(void) {
  if (pull.texture) glDeleteTextures(1, &pull.texture);
  ARRAY_FREE(pull.texels);
}
ROOT_STATE(pull, LIFETIME_CONTEXT, release)

// Counts within the range. A strip's odd triangles are turned round, so that all face the same way.
static int corner_of(const DrawRange *range, int shape, int corner) {
  if (range->primitive == PRIMITIVE_TRIANGLE_FAN) return corner ? shape + corner : 0;
  if (range->primitive == PRIMITIVE_TRIANGLE_STRIP)
    return shape + (shape % 2 && corner < 2 ? 1 - corner : corner);
  if (primitive_as_list(range->primitive) != range->primitive) return (shape + corner) % range->count;
  return shape * primitive_corners(range->primitive) + corner;
}

// Finds the least and the greatest vertex.
static void add_shapes(const DrawRange *range, int shapes, uint32_t span[2]) {
  const uint32_t *indices =
      range->indices ? (const uint32_t *)buffer_contents(range->indices) + range->indices_offset / 4 : NULL;
  span[0] = UINT32_MAX, span[1] = 0;
  for (int shape = 0; shape < shapes; shape++) {
    Texel texel = {0};
    for (int corner = 0; corner < primitive_corners(range->primitive); corner++) {
      uint32_t at = (uint32_t)(range->first + corner_of(range, shape, corner));
      uint32_t vertex = texel.words[corner] = indices ? indices[at] : at;
      if (vertex < span[0]) span[0] = vertex;
      if (vertex > span[1]) span[1] = vertex;
    }
    ARRAY_PUSH(pull.texels, texel);
  }
}

static Texel texel_of(FedLocation fed, ValueKind kind, size_t item) {
  Texel texel = {{0, 0, 0, kind == VALUE_FLOAT ? scalar_pack(SCALAR_FLOAT, 1) : 1}};
  VertexStream stream = fed.stream;
  size_t bytes = (size_t)stream.components * sizeof(uint32_t);
  size_t at = (size_t)stream.offset + item * (stream.stride ? (size_t)stream.stride : bytes);
  if (stream.buffer && at + bytes <= stream.buffer->size)
    memcpy(texel.words, (const char *)buffer_contents(stream.buffer) + at, bytes);
  else if (kind == VALUE_FLOAT)
    memcpy(texel.words, fed.constant, sizeof texel.words);
  return texel;
}

// Returns a bit for each location that it has filled.
static int add_items(const Program *program, int slots, size_t first, size_t count, bool of_instances) {
  size_t start = pull.texels.count;
  int filled = 0;
  ARRAY_RESERVE(pull.texels, count * (size_t)slots);
  pull.texels.count += count * (size_t)slots;
  ARRAY_EACH (attribute, program->attributes) {
    for (int slot = attribute->location; slot < attribute->location + attribute->type->columns; slot++) {
      FedLocation fed = command_fed_location(slot);
      if (fed.stream.per_instance != of_instances) continue;
      filled |= 1 << slot;
      for (size_t i = 0; i < count; i++)
        pull.texels.items[start + i * (size_t)slots + (size_t)slot] =
            texel_of(fed, attribute->type->kind, first + i);
    }
  }
  return filled;
}

// It takes the last unit, which no other texture of a draw has.
static void upload(const Program *variant) {
  int unit = gpu_limits()->texture_units - 1;
  size_t rows = pull.texels.count / WIDTH + 1;
  ARRAY_RESERVE(pull.texels, WIDTH);
  if (!pull.texture) glGenTextures(1, &pull.texture);
  glActiveTexture(GL_TEXTURE0 + (GLenum)unit);
  glBindTexture(GL_TEXTURE_2D, pull.texture);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA32UI, WIDTH, (GLsizei)rows, 0, GL_RGBA_INTEGER, GL_UNSIGNED_INT,
               pull.texels.items);
  glUniform1i(glGetUniformLocation(variant->name, "luster_vertices"), unit);
}

void pull_draw(const DrawRange *range, const Program *original, const Program *variant) {
  int shapes = primitive_count(range->primitive, range->count), slots = 1;
  if (shapes == 0) return;
  ARRAY_EACH (attribute, original->attributes)
    if (attribute->location + attribute->type->columns > slots)
      slots = attribute->location + attribute->type->columns;
  uint32_t span[2];
  pull.texels.count = 0;
  add_shapes(range, shapes, span);
  add_items(original, slots, span[0], span[1] - span[0] + 1, false);
  int instances_at = (int)pull.texels.count;
  int per_instance = add_items(original, slots, 0, (size_t)range->instances, true);
  upload(variant);
  glUniform4i(glGetUniformLocation(variant->name, "luster_places"), shapes - (int)span[0] * slots,
              instances_at, slots, per_instance);
  int quads = shapes * (primitive_corners(range->primitive) == 3 ? 3 : 1);
  command_draw(&(DrawRange){.count = quads * VERTICES_IN_QUAD, .instances = range->instances});
}
