// Textures and shaders from files, through the asset cache, which owns the references.
#pragma once

#include "draw/assets.h"
#include "draw/shader.h"

Texture *load_texture(const char *path, TextureOptions options, Error *error);
// `vertex_path` may be NULL.
Shader *load_shader(const char *vertex_path, const char *fragment_path, Error *error);
