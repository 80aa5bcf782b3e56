// The one place where a draw reaches the GPU.
#pragma once

#include "gpu/command.h"
#include "render/builtins.h"
#include "render/state.h"

// What the built-in shader is given. The two forms with discs may hold plain triangles too.
typedef enum {
  FORM_PLAIN,
  FORM_SQUARES,
  FORM_INSTANCES,
  FORM_PARTS,
  FORM_DISCS,
  FORM_SMOOTH_DISCS,
  FORM_COUNT
} Form;

// A disc is the part of a quad whose uv is within this of zero, as that of any other shape is everywhere.
#define DISC_UV_RADIUS 1048576

enum { QUAD_INDICES = 6 };

// Where a batch keeps its colours: one for each vertex, or in FORM_INSTANCES for each instance.
typedef struct {
  const float *floats;     // or NULL
  int stride, offset;      // in bytes
  const uint32_t *indices; // or NULL
} BatchColors;

typedef struct Submission Submission;

struct Submission {
  const Pass *pass;
  const Matrix *model;
  const float *color;
  Texture *texture; // or NULL
  Sampling sampling;
  const Injection *shading; // a material's or a pose's, which lasts until the batch is drawn; or NULL
  Texture *copy_before; // where the texture is the canvas, its premultiplied copy as it was before the draw
  float line_width, point_size; // logical units
  bool has_normals, wire;
  bool has_instanced;  // some attribute goes by instance
  bool fills_viewport; // as an effect's quad does
  bool holds_state;    // it writes a particle system's numbers, and no picture
  Cull hidden_side;    // where the pass culls nothing, the faces of a solid that are to be left out
  int smooth_count;    // of the range: those whose edges fade or lie between pixels, and so need no samples
  Form form;
  DrawRange range;
  // Finds the vertices of an attribute in `geometry`, or returns false.
  bool (*find_stream)(void *geometry, const ProgramInput *attribute, VertexStream *stream);
  void *geometry;
  BatchColors batched;
};

static inline bool submission_adds_code(const Submission *submission) {
  const Pass *pass = submission->pass;
  return submission->shading || pass->gradient || pass->clip || pass->injection || pass_draws_mask(pass);
}

static inline bool submission_is_smooth(const Submission *submission) {
  return submission->smooth_count == submission->range.count;
}

static inline bool submission_is_shapes(const Submission *submission) {
  return submission->batched.floats && submission->form != FORM_INSTANCES;
}

// The clear part of a sprite or a glyph must leave no depth, or it would hide what is drawn behind it later.
// It must leave no stencil either, so that text and sprites can be masks.
static inline bool submission_cuts_out(const Submission *submission) {
  const Pass *pass = submission->pass;
  const Texture *texture = submission->texture;
  const Pipeline *pipeline = &pass->pipeline;
  return texture &&
         ((pipeline->depth_test != DEPTH_OFF && pipeline->depth_write) ||
          pipeline_writes_stencil(pipeline)) &&
         (texture->spec.is_mask || pass->blend_mode == BLEND_PREMULTIPLIED ||
          blend_weighs_by_alpha(pass->blend_mode, &pass->pipeline.blend));
}

typedef struct {
  const char *name; // NULL ends a list
  int components, offset;
} VertexField;

// Geometry whose vertices are structs of floats in one buffer.
typedef struct {
  const Buffer *buffer;
  const VertexField *fields;
  int stride, offset;
} Interleaved;

bool interleaved_find_stream(void *geometry, const ProgramInput *attribute, VertexStream *stream);

typedef struct {
  size_t draw_calls, vertices;
} DrawCounts;

// Of the frame so far.
DrawCounts *submit_counts(void);

void submit(const Submission *submission);

// A draw whose program and attributes are bound, so that it can be issued again.
typedef struct {
  const Submission *submission;
  const Shader *shader;
  const DrawInputs *inputs;
  const Pipeline *pipeline;
} IssuedDraw;

// Puts a variant of its program in the original's place. It may leave any target bound.
void submit_use_variant(const IssuedDraw *draw, const Program *variant);
