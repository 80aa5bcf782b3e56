// What a shader got from its text. It never changes, so a shader shares it with its saved contents.
#pragma once

#include "render/compile.h"
#include "tuning/parameters.h"

typedef struct Shader Shader;

// A shader's passes, of which its own program is the last.
typedef struct {
  EffectSpec spec;
  ARRAY(Shader *) earlier;
  ARRAY(Texture *) media; // for each input of each pass: what its file or texels became, or NULL
  Shader *sound_pass;     // NULL unless it makes sound
  Object *sound;          // what that has made
} Effect;

// For one that no shader has taken over.
void effect_free(Effect *effect);

typedef struct {
  EffectParameter declared;
  uint64_t file_hash;
} Declaration;

// The objects in the effect and the parameters are held by each shader that runs the code, and by nothing
// else.
typedef struct {
  int shares;
  Compiled compiled;
  Effect *effect;                           // may be NULL
  char *standard_vertex, *standard_defines; // a built-in shader's StandardStages
  ARRAY(Declaration) declarations;
} ShaderCode;

// Takes over `compiled` and `effect`. The caller has one share, and the effect's references.
ShaderCode *shader_code_new(const Compiled *compiled, Effect *effect, Parameters parameters);
ShaderCode *shader_code_share(ShaderCode *code);
// These three accept NULL.
void shader_code_let_go(ShaderCode *code);
void shader_code_retain_objects(const ShaderCode *code);
void shader_code_drop_objects(const ShaderCode *code);
// The caller lets go of each, and frees the array.
Parameters shader_code_hold_parameters(const ShaderCode *code);
