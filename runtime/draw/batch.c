#include "draw/batch.h"

#include "draw/attributes.h"
#include "draw/shader.h"
#include "gpu/device.h"

#include <math.h>

// Small enough to stay in the processor's cache between being written and being sent.
enum { FULL_FLOATS = 64 * 1024 };
enum { MAX_SHAPE_FLOATS = 8 << 20, MAX_SQUARE_SIDE = 32 };

typedef enum { EMPTY, TRIANGLES, POINTS, SQUARES, REPEATS } Kind;

typedef struct {
  float position[3], side, color[4];
} Square;

typedef struct {
  Matrix model;
  float color[4];
} Repeat;

static const float WHITE[4] = {1, 1, 1, 1};

static bool disabled;

static struct {
  Kind kind;
  unsigned setup_version;
  Texture *texture;
  bool alone; // it holds one shape, in model space
  bool in_pieces, has_piece;
  ARRAY(float) floats; // vertices, squares or repeats
  ARRAY(uint32_t) indices;
  Pass pass;
  float point_size;
  Repeat only;         // of a shape that is alone
  Submission repeated; // holds a reference to its geometry
  Buffer *vertex_buffer, *index_buffer;
} batch;

void batch_enable(bool on) { disabled = !on; }

#define FIELD(name, Type, member)                                                                            \
  { name, sizeof(((Type *)0)->member) / sizeof(float), offsetof(Type, member) }

static const VertexField VERTEX_FIELDS[] = {FIELD("a_position", BatchVertex, position),
                                            FIELD("a_uv", BatchVertex, uv),
                                            FIELD("a_color", BatchVertex, color),
                                            {0}};
static const VertexField SQUARE_FIELDS[] = {{"a_position", 4, 0}, FIELD("a_color", Square, color), {0}};
static const VertexField REPEAT_FIELDS[] = {{GLSL_RESERVED_PREFIX "placement", 16, offsetof(Repeat, model)},
                                            FIELD(GLSL_RESERVED_PREFIX "tint", Repeat, color),
                                            {0}};

static Buffer *upload(Buffer **buffer, const void *bytes, size_t size) {
  if (!*buffer) *buffer = buffer_new_stream();
  buffer_stream(*buffer, bytes, size);
  object_record(batch.pass.canvas, bytes, size);
  return *buffer;
}

static Interleaved upload_floats(const VertexField *fields, int stride) {
  return (Interleaved){upload(&batch.vertex_buffer, batch.floats.items, batch.floats.count * sizeof(float)),
                       fields, stride};
}

static int count_of(size_t item_bytes) { return (int)(batch.floats.count * sizeof(float) / item_bytes); }

static void submit_shapes(Kind kind) {
  int stride = kind == SQUARES ? sizeof(Square) : sizeof(BatchVertex);
  Interleaved vertices = upload_floats(kind == SQUARES ? SQUARE_FIELDS : VERTEX_FIELDS, stride);
  DrawRange range = {PRIMITIVE_POINTS, NULL, 0, count_of((size_t)stride), 1};
  if (kind == TRIANGLES) {
    upload(&batch.index_buffer, batch.indices.items, batch.indices.count * sizeof(uint32_t));
    range = (DrawRange){PRIMITIVE_TRIANGLES, batch.index_buffer, 0, (int)batch.indices.count, 1};
  }
  if (kind == SQUARES) pass_widen_for_points(&batch.pass, MAX_SQUARE_SIDE);
  submit(&(Submission){.pass = &batch.pass,
                       .model = batch.alone ? &batch.only.model : &MATRIX_IDENTITY,
                       .color = batch.alone ? batch.only.color : WHITE,
                       .texture = batch.texture,
                       .line_width = 1,
                       .point_size = batch.point_size,
                       .form = kind == SQUARES ? FORM_SQUARES : FORM_PLAIN,
                       .range = range,
                       .find_stream = interleaved_find_stream,
                       .geometry = &vertices});
}

static bool find_repeat_stream(void *repeats, const ProgramInput *attribute, VertexStream *stream) {
  if (!interleaved_find_stream(repeats, attribute, stream))
    return batch.repeated.find_stream(batch.repeated.geometry, attribute, stream);
  stream->per_instance = true;
  return true;
}

static void submit_repeats(void) {
  Submission submission = batch.repeated;
  Interleaved repeats;
  submission.pass = &batch.pass;
  submission.range.instances = count_of(sizeof(Repeat));
  memcpy(&batch.only, batch.floats.items, sizeof batch.only);
  submission.model = &batch.only.model;
  submission.color = batch.only.color;
  if (submission.range.instances > 1) {
    repeats = upload_floats(REPEAT_FIELDS, sizeof(Repeat));
    submission.model = &MATRIX_IDENTITY;
    submission.color = WHITE;
    submission.form = FORM_REPEATS;
    submission.find_stream = find_repeat_stream;
    submission.geometry = &repeats;
  }
  submit(&submission);
  object_drop(batch.repeated.geometry);
}

void batch_flush(void) {
  Kind kind = batch.kind;
  if (kind == EMPTY) return;
  batch.kind = EMPTY;
  if (kind == REPEATS)
    submit_repeats();
  else
    submit_shapes(kind);
  batch.floats.count = batch.indices.count = 0;
  pass_drop(&batch.pass);
  object_drop(batch.texture);
}

static bool model_is_affine(void) {
  const float *m = state.model.m;
  return m[3] == 0 && m[7] == 0 && m[11] == 0 && m[15] == 1;
}

// A setup that was changed may have been changed back, or only in what a batch does not share.
static bool setup_still_fits(void) {
  if (batch.kind == POINTS && batch.point_size != state.setup.point_size) return false;
  if (memcmp((void *)&batch.pass, (void *)&state.setup.pass, sizeof(Pass)) != 0) return false;
  batch.setup_version = state.setup_version;
  return true;
}

static inline bool can_join(Kind kind, const Texture *texture) {
  if (batch.kind != kind || batch.texture != texture) return false;
  if (batch.alone) return batch.has_piece && batch.floats.count < MAX_SHAPE_FLOATS;
  return batch.floats.count < FULL_FLOATS &&
         (batch.setup_version == state.setup_version || setup_still_fits());
}

static bool must_be_alone(const Texture *texture) {
  const Pass *pass = &state.setup.pass;
  return disabled || pass_draws_into(pass, texture) ||
         (pass->shader && (pass->shader->draws_alone || shader_reads_targets(pass->shader, pass)));
}

static void start(Kind kind, Texture *texture, bool alone) {
  batch_flush();
  batch.kind = kind;
  batch.alone = alone;
  batch.pass = state.setup.pass;
  pass_retain(&batch.pass);
  batch.setup_version = state.setup_version;
  batch.texture = object_retain(texture);
  batch.point_size = state.setup.point_size;
  batch.only.model = state.model;
  memcpy(batch.only.color, state.color, sizeof state.color);
  const Shader *shader = batch.pass.shader; // checked now, while the script is still at the call
  if (shader && shader->has_custom_attributes) attributes_check_fields(shader, VERTEX_FIELDS);
}

static inline void *add_floats(size_t bytes) {
  size_t count = bytes / sizeof(float);
  ARRAY_RESERVE(batch.floats, count);
  batch.floats.count += count;
  return batch.floats.items + batch.floats.count - count;
}

static inline BatchRoom make_room(Kind kind, Texture *texture, size_t vertices, size_t indices) {
  bool is_affine = model_is_affine();
  if (!can_join(kind, texture) || (!is_affine && !batch.alone))
    start(kind, texture, !is_affine || must_be_alone(texture));
  batch.has_piece = batch.in_pieces;
  const float *m = batch.alone ? MATRIX_IDENTITY.m : state.model.m;
  bool is_tinted_later = batch.alone && (!batch.pass.shader || batch.pass.shader->compiled.applies_color);
  uint32_t base = (uint32_t)count_of(sizeof(BatchVertex));
  BatchVertex *first = add_floats(vertices * sizeof *first);
  ARRAY_RESERVE(batch.indices, indices);
  batch.indices.count += indices;
  return (BatchRoom){{float4_load(m), float4_load(m + 4), float4_load(m + 8), float4_load(m + 12)},
                     float4_load(is_tinted_later ? WHITE : state.color),
                     first,
                     batch.indices.items + batch.indices.count - indices,
                     base};
}

BatchRoom batch_triangles(Texture *texture, size_t vertices, size_t triangles) {
  return make_room(TRIANGLES, texture, vertices, 3 * triangles);
}

BatchRoom batch_point(void) { return make_room(POINTS, state.setup.texture, 1, 0); }

// Whether x and y map to x and y alone, with no perspective.
static bool keeps_axes(const float *m) {
  return m[1] == 0 && m[4] == 0 && m[2] == 0 && m[6] == 0 && m[3] == 0 && m[7] == 0 && m[11] == 0 &&
         m[15] == 1;
}

// Pixels in a unit of the world, right and up; zeros where the pass cannot draw squares as points.
static const float *square_scale(void) {
  static float scale[2];
  static unsigned version;
  if (version == state.setup_version) return scale;
  version = state.setup_version;
  const Pass *pass = &state.setup.pass;
  const float *m = state.setup.view_projection.m;
  // Drivers place a point's edges among a pixel's samples in ways of their own.
  bool suits = !disabled && !pass->shader && pass->canvas->spec.samples == 1 &&
               pass->pipeline.cull != CULL_FRONT && keeps_axes(m) &&
               gpu_limits()->max_point_size >= MAX_SQUARE_SIDE;
  scale[0] = suits ? m[0] * (float)pass->pipeline.viewport.width / 2 : 0;
  scale[1] = suits ? m[5] * (float)pass->pipeline.viewport.height / 2 : 0;
  return scale;
}

bool batch_square(Texture *texture, float left, float top, float across, float down) {
  const float *m = state.model.m;
  // Changing to points and back would cost more than it saves.
  if ((batch.kind == TRIANGLES && batch.texture == texture && batch.floats.count < FULL_FLOATS) ||
      !keeps_axes(m))
    return false;
  const float *scale = square_scale();
  float width = across * m[0] * scale[0], height = -down * m[5] * scale[1];
  if (!(width > 0.5F && width < MAX_SQUARE_SIDE + 0.5F)) return false;
  float side = (float)(int)(width + 0.5F);
  if (!(fabsf(width - side) + fabsf(height - side) < 1e-3F)) return false;
  if (!can_join(SQUARES, texture)) {
    if (must_be_alone(texture)) return false;
    start(SQUARES, texture, false);
  }
  Square *square = add_floats(sizeof *square);
  *square = (Square){{m[0] * (left + across / 2) + m[12], m[5] * (top + down / 2) + m[13], m[14]},
                     side,
                     {state.color[0], state.color[1], state.color[2], state.color[3]}};
  return true;
}

static bool repeats_last(const Submission *next) {
  const Submission *last = &batch.repeated;
  return last->geometry == next->geometry && last->range.first == next->range.first &&
         last->range.count == next->range.count && last->wire == next->wire &&
         last->line_width == next->line_width && last->point_size == next->point_size;
}

void batch_submit(const Submission *submission) {
  if (submission->range.instances != 1 || !can_join(REPEATS, submission->texture) ||
      !repeats_last(submission)) {
    batch_flush();
    if (submission->range.instances != 1 || submission->has_instanced || submission->pass->shader ||
        must_be_alone(submission->texture)) {
      submit(submission);
      return;
    }
    start(REPEATS, submission->texture, false);
    batch.repeated = *submission;
    object_retain(submission->geometry);
  }
  Repeat *repeat = add_floats(sizeof *repeat);
  repeat->model = *submission->model;
  memcpy(repeat->color, submission->color, sizeof repeat->color);
}

void batch_begin_pieces(void) { batch.in_pieces = true; }

void batch_end_pieces(void) { batch.in_pieces = batch.has_piece = false; }

void batch_close(void) {
  batch_flush();
  OBJECT_ASSIGN(batch.vertex_buffer, NULL);
  OBJECT_ASSIGN(batch.index_buffer, NULL);
  ARRAY_FREE(batch.floats);
  ARRAY_FREE(batch.indices);
}
