#include "render/batch.h"

#include "base/root.h"
#include "gpu/device.h"
#include "render/attributes.h"
#include "render/observer.h"
#include "render/shader.h"

#include <math.h>

// Small enough to stay in the processor's cache between being written and being sent.
enum { FULL_FLOATS = 60 * 1024 };
enum { MAX_SHAPE_FLOATS = 8 << 20, MAX_SQUARE_SIDE = 32 };

typedef enum { EMPTY, TRIANGLES, PARTS, POINTS, SQUARES, REPEATS } Kind;

typedef struct {
  float position[3], side, color[4];
} Square;

typedef struct {
  BatchVertex plain;
  float bounds[4];
} PartVertex;

typedef struct {
  Matrix model;
  float color[4];
} Repeat;

static const float WHITE[4] = {1, 1, 1, 1};

// Kept out of line, so that the usual way through saves no registers.
#define COLD __attribute__((noinline))

static struct {
  Kind kind;
  unsigned setup_version;
  Texture *texture;
  bool alone; // it holds one shape, or those of one gradient, in model space
  bool in_pieces, has_piece;
  ARRAY(float) floats; // vertices, squares or repeats
  ARRAY(uint32_t) indices;
  bool has_discs;
  size_t smooth_indices;
  Pass pass;
  float point_size;
  Repeat only;         // of a shape that is alone
  Submission repeated; // holds a reference to its geometry
  Buffer *vertex_buffer, *index_buffer;
  bool is_disabled;
  struct {
    unsigned version;
    float across, down, side;
  } square; // the last that was measured
} batch;

void batch_enable(bool on) { batch.is_disabled = !on; }

#define FIELD(name, Type, member)                                                                            \
  { name, sizeof(((Type *)0)->member) / sizeof(float), offsetof(Type, member) }

static const VertexField VERTEX_FIELDS[] = {FIELD("a_position", BatchVertex, position),
                                            FIELD("a_uv", BatchVertex, uv),
                                            FIELD("a_color", BatchVertex, color),
                                            {0}};
static const VertexField PART_FIELDS[] = {FIELD("a_position", BatchVertex, position),
                                          FIELD("a_uv", BatchVertex, uv),
                                          FIELD("a_color", BatchVertex, color),
                                          FIELD(GLSL_PART_ATTRIBUTE, PartVertex, bounds),
                                          {0}};
static const VertexField SQUARE_FIELDS[] = {{"a_position", 4, 0}, FIELD("a_color", Square, color), {0}};
static const VertexField REPEAT_FIELDS[] = {{GLSL_RESERVED_PREFIX "placement", 16, offsetof(Repeat, model)},
                                            FIELD(GLSL_RESERVED_PREFIX "tint", Repeat, color),
                                            {0}};

static const struct {
  const VertexField *fields;
  int stride, color_offset;
  Form form;
} LAYOUTS[] = {
    [TRIANGLES] = {VERTEX_FIELDS, sizeof(BatchVertex), offsetof(BatchVertex, color), FORM_PLAIN},
    [PARTS] = {PART_FIELDS, sizeof(PartVertex), offsetof(BatchVertex, color), FORM_PARTS},
    [POINTS] = {VERTEX_FIELDS, sizeof(BatchVertex), offsetof(BatchVertex, color), FORM_PLAIN},
    [SQUARES] = {SQUARE_FIELDS, sizeof(Square), offsetof(Square, color), FORM_SQUARES},
};

// Returns the offset.
static int upload(Buffer **buffer, const void *bytes, size_t size) {
  if (!*buffer) *buffer = buffer_new_stream(buffer == &batch.index_buffer);
  object_record(batch.pass.canvas, bytes, size);
  return (int)buffer_stream(*buffer, bytes, size);
}

static Interleaved upload_floats(const VertexField *fields, int stride) {
  int offset = upload(&batch.vertex_buffer, batch.floats.items, batch.floats.count * sizeof(float));
  return (Interleaved){batch.vertex_buffer, fields, stride, offset};
}

static int count_of(size_t item_bytes) { return (int)(batch.floats.count * sizeof(float) / item_bytes); }

static Form form_of(Kind kind) {
  if (!batch.has_discs) return LAYOUTS[kind].form;
  return batch.pass.canvas->spec.samples > 1 ? FORM_SMOOTH_DISCS : FORM_DISCS;
}

static void submit_shapes(Kind kind) {
  int stride = LAYOUTS[kind].stride;
  Interleaved vertices = upload_floats(LAYOUTS[kind].fields, stride);
  DrawRange range = {PRIMITIVE_POINTS, .count = count_of((size_t)stride), .instances = 1};
  if (kind == TRIANGLES || kind == PARTS) {
    int offset = upload(&batch.index_buffer, batch.indices.items, batch.indices.count * sizeof(uint32_t));
    range = (DrawRange){PRIMITIVE_TRIANGLES, batch.index_buffer, 0, (int)batch.indices.count, 1, offset, 0};
  }
  submit(&(Submission){.pass = &batch.pass,
                       .model = batch.alone ? &batch.only.model : &MATRIX_IDENTITY,
                       .color = batch.alone ? batch.only.color : WHITE,
                       .texture = batch.texture,
                       .line_width = 1,
                       .point_size =
                           kind == SQUARES ? MAX_SQUARE_SIDE / batch.pass.canvas->density : batch.point_size,
                       .smooth_count = (int)batch.smooth_indices,
                       .form = form_of(kind),
                       .range = range,
                       .batched = {batch.floats.items, stride, LAYOUTS[kind].color_offset,
                                   range.indices ? batch.indices.items : NULL},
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
    submission.form = FORM_INSTANCES;
    submission.find_stream = find_repeat_stream;
    submission.geometry = &repeats;
    submission.batched = (BatchColors){batch.floats.items, sizeof(Repeat), offsetof(Repeat, color), NULL};
  }
  submit(&submission);
  object_drop(batch.repeated.geometry);
}

static void empty(void) {
  batch.floats.count = batch.indices.count = batch.smooth_indices = 0;
  batch.has_discs = false;
  pass_drop(&batch.pass);
  object_drop(batch.texture);
}

void batch_flush(void) {
  Kind kind = batch.kind;
  if (kind == EMPTY) return;
  batch.kind = EMPTY;
  if (kind == REPEATS)
    submit_repeats();
  else
    submit_shapes(kind);
  empty();
}

// A setup that was changed may have been changed back, or only in what a batch does not share.
COLD static bool setup_still_fits(void) {
  if (batch.kind == POINTS && batch.point_size != state.setup.point_size) return false;
  if (memcmp((void *)&batch.pass, (void *)&state.setup.pass, sizeof(Pass)) != 0) return false;
  batch.setup_version = state.setup_version;
  return true;
}

static bool must_be_single(const Texture *texture) {
  const Pass *pass = &state.setup.pass;
  return batch.is_disabled || pass_draws_into(pass, texture) || pass->injection ||
         (pass->shader &&
          (pass->shader->draws_alone || shader_reads_targets(pass->shader, pass) || observers_want_alone()));
}

static bool must_be_alone(const Texture *texture) {
  return state.setup.pass.gradient || must_be_single(texture);
}

// A gradient needs the model matrix, but shapes that have the same one can still go together.
COLD static bool shares_gradient(const Texture *texture) {
  return batch.pass.gradient && batch.floats.count < FULL_FLOATS && setup_still_fits() &&
         !must_be_single(texture) &&
         memcmp((void *)&batch.only.model, (void *)&state.model, sizeof state.model) == 0 &&
         batch.only.color[3] == state.color[3];
}

static inline bool can_join(Kind kind, const Texture *texture) {
  if (batch.kind != kind || batch.texture != texture) return false;
  if (batch.alone) return batch.has_piece ? batch.floats.count < MAX_SHAPE_FLOATS : shares_gradient(texture);
  return batch.floats.count < FULL_FLOATS &&
         (batch.setup_version == state.setup_version || setup_still_fits());
}

static void start(Kind kind, Texture *texture, bool alone) {
  batch_flush();
  objects_defer(batch_flush);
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

COLD static void grow(size_t floats, size_t indices) {
  ARRAY_RESERVE(batch.floats, floats);
  ARRAY_RESERVE(batch.indices, indices);
}

static inline void *add_floats(size_t bytes) {
  size_t count = bytes / sizeof(float);
  if (batch.floats.count + count > batch.floats.capacity) grow(count, 0);
  batch.floats.count += count;
  return batch.floats.items + batch.floats.count - count;
}

COLD static void start_shapes(Kind kind, Texture *texture) {
  start(kind, texture, !matrix_is_affine(state.model.m) || must_be_alone(texture));
  grow(0, 0);
}

__attribute__((always_inline)) static inline BatchRoom make_room(Kind kind, Texture *texture, size_t vertices,
                                                                 size_t indices) {
  if (!can_join(kind, texture) || (!matrix_is_affine(state.model.m) && !batch.alone))
    start_shapes(kind, texture);
  batch.has_piece = batch.in_pieces;
  const float *m = batch.alone ? MATRIX_IDENTITY.m : state.model.m;
  bool is_tinted_later = batch.alone && (!batch.pass.shader || batch.pass.shader->compiled.applies_color);
  size_t stride = (size_t)LAYOUTS[kind].stride;
  uint32_t base = (uint32_t)count_of(stride);
  BatchVertex *first = add_floats(vertices * stride);
  if (batch.indices.count + indices > batch.indices.capacity) grow(0, indices);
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

void batch_part(Texture *texture, const Region *edges, const Region *part, const float bounds[4]) {
  BatchRoom room = make_room(PARTS, texture, 4, 6);
  PartVertex *vertices = (PartVertex *)room.vertex;
  for (int i = 0; i < 4; i++) {
    bool is_left = i < 2, is_top = i % 3 == 0;
    room.vertex = &vertices[i].plain;
    batch_vertex(&room, is_left ? edges->left : edges->right, is_top ? edges->top : edges->bottom, 0,
                 is_left ? part->left : part->right, is_top ? part->top : part->bottom);
    memcpy(vertices[i].bounds, bounds, sizeof vertices->bounds);
  }
  batch_fan(&room, 4, false);
}

BatchRoom batch_point(void) { return make_room(POINTS, state.setup.texture, 1, 0); }

// Whether x and y map to x and y alone, with no perspective.
static inline bool keeps_axes(const float *m) {
  return matrix_is_affine(m) &&
         (float_bits(m[1]) | float_bits(m[2]) | float_bits(m[4]) | float_bits(m[6])) << 1 == 0;
}

// A point always faces the front, and has no polygon offset.
static bool tells_points_from_polygons(const Pipeline *pipeline) {
  return pipeline->stencil.test != DEPTH_OFF || pipeline->depth_offset[0] != 0 ||
         pipeline->depth_offset[1] != 0;
}

COLD static float measure_square(float across, float down) {
  const Pass *pass = &state.setup.pass;
  const float *m = state.setup.view_projection.m;
  // Drivers place a point's edges among a pixel's samples in ways of their own.
  bool suits = !batch.is_disabled && !pass->shader && pass->canvas->spec.samples == 1 &&
               pass->pipeline.cull != CULL_FRONT && keeps_axes(m) &&
               !tells_points_from_polygons(&pass->pipeline) &&
               gpu_limits()->max_point_size >= MAX_SQUARE_SIDE;
  float width = across * m[0] * (float)pass->pipeline.viewport.width / 2;
  float height = -down * m[5] * (float)pass->pipeline.viewport.height / 2;
  if (!suits || !(width > 0.5F && width < MAX_SQUARE_SIDE + 0.5F)) return 0;
  float side = (float)(int)(width + 0.5F);
  // One that may cover its canvas stays a quad, so that draw_alpha can tell that it does.
  if (side >= (float)pass->canvas->spec.width && side >= (float)pass->canvas->spec.height) return 0;
  return fabsf(width - side) + fabsf(height - side) < 1e-3F ? side : 0;
}

// In pixels, of a rectangle of this size in the world; 0 unless it can be drawn as a point.
static inline float square_side(float across, float down) {
  if (batch.square.version != state.setup_version || batch.square.across != across ||
      batch.square.down != down) {
    batch.square.version = state.setup_version;
    batch.square.across = across;
    batch.square.down = down;
    batch.square.side = measure_square(across, down);
  }
  return batch.square.side;
}

COLD static bool start_squares(Texture *texture) {
  if (must_be_alone(texture)) return false;
  start(SQUARES, texture, false);
  return true;
}

bool batch_square(Texture *texture, float left, float top, float across, float down) {
  const float *m = state.model.m;
  // Changing to points and back would cost more than it saves.
  if ((batch.kind == TRIANGLES && batch.texture == texture && batch.floats.count < FULL_FLOATS) ||
      !keeps_axes(m))
    return false;
  float side = square_side(across * m[0], down * m[5]);
  if (side == 0 || (!can_join(SQUARES, texture) && !start_squares(texture))) return false;
  Square *square = add_floats(sizeof *square);
  *square = (Square){{m[0] * (left + across / 2) + m[12], m[5] * (top + down / 2) + m[13], m[14]},
                     side,
                     {state.color[0], state.color[1], state.color[2], state.color[3]}};
  return true;
}

void batch_mark_aligned_quad(void) {
  if (!batch.pass.shader) batch.smooth_indices += QUAD_INDICES;
}

BatchRoom batch_disc(void) {
  BatchRoom room = make_room(TRIANGLES, NULL, 4, QUAD_INDICES);
  batch.has_discs = true;
  batch.smooth_indices += QUAD_INDICES;
  return room;
}

static bool repeats_last(const Submission *next) {
  const Submission *last = &batch.repeated;
  return last->geometry == next->geometry && last->range.first == next->range.first &&
         last->range.count == next->range.count && last->wire == next->wire &&
         last->hidden_side == next->hidden_side && last->shading == next->shading &&
         sampling_is_same(last->sampling, next->sampling) && last->line_width == next->line_width &&
         last->point_size == next->point_size;
}

void batch_submit(const Submission *submission) {
  if (submission->range.instances != 1 || !can_join(REPEATS, submission->texture) ||
      !repeats_last(submission)) {
    if (submission->range.instances != 1 || submission->has_instanced || submission->pass->shader ||
        (submission->shading && submission->shading->code->generator) || must_be_alone(submission->texture)) {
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

static void release(void) {
  if (batch.kind == REPEATS) object_drop(batch.repeated.geometry);
  if (batch.kind != EMPTY) empty();
  object_drop(batch.vertex_buffer);
  object_drop(batch.index_buffer);
  ARRAY_FREE(batch.floats);
  ARRAY_FREE(batch.indices);
}
ROOT_STATE(batch, LIFETIME_CONTEXT, release)
