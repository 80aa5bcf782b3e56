// Reading a texture argument where a cube map would make no sense.
#pragma once

#include "gpu/texture.h"

#include <lua.h>

Texture *arg_flat_texture(lua_State *L, int index);
// Counts from 0, as a shader does.
int arg_layer(lua_State *L, int index, const Texture *texture);
