#include "gpu/command.h"

#include "base/root.h"
#include "gpu/device.h"
#include "gpu/pipeline.h"

#include <glad/gl.h>

// clang-format off
const char *const PRIMITIVE_NAMES[] = {
  "triangles", "triangle_strip", "triangle_fan", "lines", "line_strip", "line_loop", "points",
  "triangles_adjacency", "triangle_strip_adjacency", "lines_adjacency", "line_strip_adjacency", "patches", NULL};
// clang-format on

static const struct {
  GLenum mode;
  Primitive list;
  int corners;
  int first, next; // the vertices that the first shape takes, and each one after it
} PRIMITIVES[] = {
    {GL_TRIANGLES, PRIMITIVE_TRIANGLES, 3, 3, 3},
    {GL_TRIANGLE_STRIP, PRIMITIVE_TRIANGLES, 3, 3, 1},
    {GL_TRIANGLE_FAN, PRIMITIVE_TRIANGLES, 3, 3, 1},
    {GL_LINES, PRIMITIVE_LINES, 2, 2, 2},
    {GL_LINE_STRIP, PRIMITIVE_LINES, 2, 2, 1},
    {GL_LINE_LOOP, PRIMITIVE_LINES, 2, 2, 1},
    {GL_POINTS, PRIMITIVE_POINTS, 1, 1, 1},
    {GL_TRIANGLES_ADJACENCY, PRIMITIVE_TRIANGLES_ADJACENCY, 3, 6, 6},
    {GL_TRIANGLE_STRIP_ADJACENCY, PRIMITIVE_TRIANGLES_ADJACENCY, 3, 6, 2},
    {GL_LINES_ADJACENCY, PRIMITIVE_LINES_ADJACENCY, 2, 4, 4},
    {GL_LINE_STRIP_ADJACENCY, PRIMITIVE_LINES_ADJACENCY, 2, 4, 1},
    {GL_PATCHES, PRIMITIVE_PATCHES, 0, 0, 0},
};

enum { MAX_LOCATIONS = 32 };

// One vertex array serves every draw, and only what differs from the last draw is sent.
static struct {
  GLuint vertex_array;
  VertexStream streams[MAX_LOCATIONS];
  ValueKind kinds[MAX_LOCATIONS];
  uint32_t enabled, fed;
  GLuint indices;
  float constants[MAX_LOCATIONS][4]; // of the locations that no stream feeds
} bound;

void commands_open(void) {
  glGenVertexArrays(1, &bound.vertex_array);
  commands_resume();
}

void commands_resume(void) { glBindVertexArray(bound.vertex_array); }

void commands_forget_buffer(const Buffer *buffer) {
  for (int i = 0; i < MAX_LOCATIONS; i++)
    if (bound.streams[i].buffer == buffer) bound.streams[i].buffer = NULL;
  if (bound.indices == buffer->name) bound.indices = 0;
}

void commands_bind_indices(unsigned buffer) {
  if (bound.indices != buffer) glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, buffer);
  bound.indices = buffer;
}

FedLocation command_fed_location(int location) {
  return (FedLocation){bound.enabled >> location & 1 ? bound.streams[location] : (VertexStream){0},
                       bound.constants[location]};
}

// OpenGL takes an offset into a buffer as a pointer.
static const void *as_pointer(size_t offset) {
  return (const void *)offset; // NOLINT(performance-no-int-to-ptr)
}

static void feed_location(GLuint location, ValueKind kind, VertexStream stream) {
  if (location >= MAX_LOCATIONS) return;
  VertexStream *last = &bound.streams[location];
  bound.fed |= 1U << location;
  if (last->per_instance != stream.per_instance) glVertexAttribDivisor(location, stream.per_instance);
  last->per_instance = stream.per_instance;
  if (last->buffer == stream.buffer && last->components == stream.components &&
      last->stride == stream.stride && last->offset == stream.offset && bound.kinds[location] == kind)
    return;
  *last = stream;
  bound.kinds[location] = kind;
  const void *offset = as_pointer((size_t)stream.offset);
  glBindBuffer(GL_ARRAY_BUFFER, stream.buffer->name);
  if (kind == VALUE_INT || kind == VALUE_UINT)
    glVertexAttribIPointer(location, stream.components, kind == VALUE_INT ? GL_INT : GL_UNSIGNED_INT,
                           stream.stride, offset);
  else
    glVertexAttribPointer(location, stream.components, GL_FLOAT, GL_FALSE, stream.stride, offset);
}

static void feed_floats(int location, const float value[4]) {
  glVertexAttrib4fv((GLuint)location, value);
  if (location < MAX_LOCATIONS) memcpy(bound.constants[location], value, sizeof *bound.constants);
}

static void feed_identity(const ProgramInput *matrix, int first) {
  for (int column = first; column < matrix->type->columns; column++)
    feed_floats(matrix->location + column, (float[]){column == 0, column == 1, column == 2, column == 3});
}

void command_feed(const ProgramInput *attribute, VertexStream stream) {
  const ValueType *type = attribute->type;
  int per_column = type->columns > 1 ? type->rows : 4;
  int column = 0;
  for (; column < type->columns && stream.components > 0; column++) {
    VertexStream part = stream;
    if (part.components > per_column) part.components = per_column;
    feed_location((GLuint)(attribute->location + column), type->kind, part);
    stream.components -= per_column;
    stream.offset += per_column * 4;
  }
  feed_identity(attribute, column); // or they would keep what some other draw left there
}

void command_feed_constant(const ProgramInput *attribute, const float value[4]) {
  GLuint location = (GLuint)attribute->location;
  if (attribute->type->kind == VALUE_INT)
    glVertexAttribI4i(location, 0, 0, 0, 1);
  else if (attribute->type->kind == VALUE_UINT)
    glVertexAttribI4ui(location, 0, 0, 0, 1);
  else if (attribute->type->columns > 1)
    feed_identity(attribute, 0);
  else
    feed_floats(attribute->location, value);
}

void command_end_feeding(void) {
  for (uint32_t changed = bound.enabled ^ bound.fed; changed; changed &= changed - 1) {
    GLuint location = (GLuint)__builtin_ctz(changed);
    (bound.fed >> location & 1 ? glEnableVertexAttribArray : glDisableVertexAttribArray)(location);
  }
  bound.enabled = bound.fed;
  bound.fed = 0;
}

void command_draw(const DrawRange *range) {
  GLenum mode = PRIMITIVES[range->primitive].mode;
  if (range->primitive == PRIMITIVE_PATCHES) glPatchParameteri(GL_PATCH_VERTICES, range->patch);
  if (range->primitive == PRIMITIVE_POINTS && gpu_limits()->is_webgl)
    program_size_points(pipeline_point_size());
  if (!range->indices) {
    glDrawArraysInstanced(mode, range->first, range->count, range->instances);
    return;
  }
  commands_bind_indices(range->indices->name);
  glDrawElementsInstanced(mode, range->count, GL_UNSIGNED_INT,
                          as_pointer((size_t)range->indices_offset + (size_t)range->first * sizeof(GLuint)),
                          range->instances);
}

unsigned command_begin_query(void) {
  GLuint query;
  glGenQueries(1, &query);
  glBeginQuery(GL_ANY_SAMPLES_PASSED, query);
  return query;
}

bool command_end_query(unsigned query) {
  GLuint passed = GL_FALSE;
  glEndQuery(GL_ANY_SAMPLES_PASSED);
  glGetQueryObjectuiv(query, GL_QUERY_RESULT, &passed);
  glDeleteQueries(1, &query);
  return passed;
}

int primitive_corners(Primitive primitive) { return PRIMITIVES[primitive].corners; }

int primitive_vertices(Primitive primitive) { return PRIMITIVES[primitive].first; }

Primitive primitive_as_list(Primitive primitive) { return PRIMITIVES[primitive].list; }

int primitive_count(Primitive primitive, int vertices) {
  int first = PRIMITIVES[primitive].first;
  if (primitive == PRIMITIVE_PATCHES || vertices < first) return 0;
  return 1 + (vertices - first) / PRIMITIVES[primitive].next + (primitive == PRIMITIVE_LINE_LOOP);
}

// A tessellation stage takes each shape of a list as a patch.
bool primitive_suits(Primitive primitive, const Program *program, Error *error) {
  const char *name = PRIMITIVE_NAMES[primitive];
  if (program && program->tessellates)
    return primitive_as_list(primitive) == primitive ||
           error_set(error, "a tessellation shader takes patches, and cannot draw a '%s'", name);
  if (primitive == PRIMITIVE_PATCHES)
    return error_set(error, "patches need a shader with a 'tess_evaluation' stage");
  if (!program || !program->has_geometry) return true;
  Primitive wanted = PRIMITIVE_TRIANGLES;
  while (wanted < PRIMITIVE_PATCHES && PRIMITIVES[wanted].mode != program->geometry_input) wanted++;
  return primitive_as_list(primitive) == wanted ||
         error_set(error, "the geometry shader takes '%s', but this draws '%s'; a mesh's mode chooses that",
                   PRIMITIVE_NAMES[wanted], name);
}

size_t range_corner_count(const DrawRange *range) {
  return (size_t)primitive_count(range->primitive, range->count) *
         (size_t)primitive_corners(range->primitive) * (size_t)range->instances;
}

void command_capture(const DrawRange *range, float (*positions)[4], size_t count) {
  GLsizeiptr bytes = (GLsizeiptr)(count * sizeof *positions);
  GLuint buffer;
  glGenBuffers(1, &buffer);
  glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, buffer);
  glBufferData(GL_TRANSFORM_FEEDBACK_BUFFER, bytes, NULL, GL_STREAM_READ);
  glEnable(GL_RASTERIZER_DISCARD);
  glBeginTransformFeedback(
      (GLenum[]){GL_POINTS, GL_LINES, GL_TRIANGLES}[primitive_corners(range->primitive) - 1]);
  command_draw(range);
  glEndTransformFeedback();
  glDisable(GL_RASTERIZER_DISCARD);
  glGetBufferSubData(GL_TRANSFORM_FEEDBACK_BUFFER, 0, bytes, positions);
  glDeleteBuffers(1, &buffer);
}

void command_dispatch(const int groups[3]) {
  glDispatchCompute((GLuint)groups[0], (GLuint)groups[1], (GLuint)groups[2]);
}

void command_barrier(void) { glMemoryBarrier(GL_ALL_BARRIER_BITS); }

static void release(void) { glDeleteVertexArrays(1, &bound.vertex_array); }
ROOT_STATE(bound, LIFETIME_CONTEXT, release)
