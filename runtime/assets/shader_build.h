// Making a shader from files or texts, in whatever dialect they are.
#pragma once

#include "render/shader.h"

// One stage: a file, or `text` that starts at `line` of the file `path`. All zeros is an absent stage.
typedef struct {
  const char *path, *text;
  int line;
  const char *declarations; // a rule's, as for rule_describe
} StageSpec;

// What a sketch calls each stage.
extern const char *const SHADER_STAGE_KEYS[GLSL_STAGES];

// How a shader that is named on the command line differs from a script's.
enum { SHADER_STANDS_ALONE = 1, SHADER_HAS_MODEL = 2, SHADER_MODEL_HAS_UVS = 4, SHADER_MODEL_HAS_COLORS = 8 };

enum { SHADER_IS_BUILT_IN = 16 }; // it accounts for a premultiplied texture
enum { SHADER_IS_RULE = 32 };     // its fragment stage is a particle system's step

// What else the command line names: a sound, and a count of images in units of the second.
enum { SHADER_HAS_SOUND = 64, SHADER_IMAGE = 128 };

// Both must outlive every build. `dialect` is NULL to detect it, and binds only a shader that stands alone.
void shader_build_configure(const GlslOptions *options, const char *dialect);

// `stages` is indexed by GlslStage; a lone fragment stage may turn out to be a compute shader. The caller
// owns the reference.
Shader *shader_build(const StageSpec stages[GLSL_STAGES], unsigned flags, Watch *watch, Error *error);
// One of the fragment shaders in shaders/builtin.
Shader *shader_build_embedded(const char *name, Error *error);
