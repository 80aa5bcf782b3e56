// Writing to a buffer from Lua, which meshes share.
#pragma once

#include "gpu/buffer.h"

#include <lua.h>

// Reads the last two arguments, `data[, first]`, from `index` on, and writes them.
void arg_buffer_write(lua_State *L, int index, Buffer *buffer);
