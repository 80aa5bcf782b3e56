// Textures and shaders from files, through the asset cache, which owns the references.
#pragma once

#include "assets/assets.h"
#include "assets/shader_build.h"
#include "formats/image/image.h"

// How an image of this depth is stored under these options. `layout` is that of its pixels in memory.
TextureSpec image_texture_spec(const Image *image, TextureOptions options, PixelLayout *layout);
Texture *load_texture(const char *path, TextureOptions options, Error *error);
// For an asset that is made with a texture: if that fails, mending it reloads whatever `watch` belongs to.
Texture *load_needed_texture(const char *path, TextureOptions options, Watch *watch, Error *error);
// `paths` is indexed by GlslStage, with NULL for absent ones. `flags` are shader_build's.
Shader *load_shader(const char *const paths[GLSL_STAGES], unsigned flags, Error *error);
// A particle system's step. `declarations` are as for rule_describe.
Shader *load_rule(const char *path, const char *declarations, Error *error);
// The names of the built-in effects, ended by NULL.
const char *const *builtin_effect_names(void);
// `name` must be one of those.
Shader *load_builtin_effect(const char *name, Error *error);
