// Reading uniform values from Lua, checked against a shader.
#pragma once

#include "render/shader.h"

#include <lua.h>

// Both write into `set`. The value is `count` arguments from `index` on.
void arg_uniform(lua_State *L, Shader *shader, UniformSet *set, const char *name, int index, int count);
// The argument is a table of names and values.
void arg_uniforms(lua_State *L, int index, Shader *shader, UniformSet *set);
