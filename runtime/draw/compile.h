// From GLSL as the user wrote it to a linked program.
#pragma once

#include "draw/uniforms.h"
#include "gpu/program.h"
#include "media/glsl.h"

// One stage: a file, or `text` that starts at `line` of the file `path`. All zeros is an absent stage.
typedef struct {
  const char *path, *text;
  int line;
} StageSpec;

typedef struct {
  Program *program;       // its inputs carry the user's own names
  ARRAY(char *) declared; // every uniform in the text, ended by NULL
  UniformSet defaults;
  bool sees_each_draw;  // batching would change what it observes
  bool own_fragment;    // the fragment shader is the user's
  bool sets_point_size; // the vertex shader writes gl_PointSize
  bool applies_color;   // the vertex shader reads gfx.color from a uniform
  uint64_t hash;        // of the text
  int draws;            // counts only the first few
} Compiled;

// `options` must outlive every compile.
void compile_set_options(const GlslOptions *options);
// `stages` is indexed by GlslStage; an absent vertex or fragment stage is the built-in one, with `defines`
// before it. The caller calls compiled_free, unless it fails.
bool compile_stages(Compiled *compiled, const StageSpec stages[2], const char *defines, Watch *watch,
                    Error *error);
void compiled_free(Compiled *compiled);
