// The shader dialects: telling them apart, and describing a shader of any of them as an effect.
#pragma once

#include "dialects/effect_spec.h"
#include "dialects/scan.h"

typedef struct {
  const char *path; // the file, or the Lua file in which the text starts at `first_line`
  const char *text; // with no byte-order mark
  int first_line;
  bool is_file;            // the text is the whole file, so its neighbours (such as an ISF .vs) count
  bool stands_alone;       // it was named on the command line, and no script will set its uniforms
  const char *vertex_path; // named beside it, or NULL
  bool has_model, model_has_uvs, model_has_colors;
  int images;     // how many were named beside it
  bool has_sound; // was named beside it
  bool may_have_microphone, may_have_camera;
  const GlslOptions *options;
  Watch *watch; // for every other file that is read; may be NULL
  // Whether the driver accepts a pass, for a dialect that has to try alternatives.
  bool (*compiles)(const EffectPass *pass, Error *error);
} DialectRequest;

typedef struct {
  const char *name;
  bool (*detect)(const DialectRequest *request);
  // The caller frees `spec`, which starts empty, even after a failure.
  bool (*describe)(const DialectRequest *request, EffectSpec *spec, Error *error);
} Dialect;

// In the order in which they are tried. The last takes anything.
extern const Dialect ISF_DIALECT, TRANSITION_DIALECT, SHADERTOY_DIALECT, SANDBOX_DIALECT, GLSLVIEWER_DIALECT,
    LUSTER_DIALECT;

// The names that --dialect takes, ended by NULL.
const char *const *dialect_names(void);
// `name` is one of those, or NULL to detect it.
bool dialect_describe(const char *name, const DialectRequest *request, EffectSpec *spec, Error *error);

// For adapters. This appends the request's own text.
bool dialect_add_text(GlslSource *source, const DialectRequest *request, Error *error);
// Gives the pass the vertex shader that the request names, if any, after `defines`.
bool dialect_add_vertex_file(EffectPass *pass, const DialectRequest *request, const char *defines,
                             Error *error);
// Makes each sampler2D that the pass declares, and has no input for, an image input in the next free slot.
void dialect_add_image_inputs(EffectPass *pass);
