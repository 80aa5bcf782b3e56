// Writing to a buffer from Lua, which meshes share.
#pragma once

#include "gpu/buffer.h"

#include <lua.h>

// Reads the last two arguments, `data[, first]`, from `index` on, and writes them.
void arg_buffer_write(lua_State *L, int index, Buffer *buffer);
// Fills the table on top of the stack, with `added` added to each integer. The table is made before the
// buffer is looked up, since making it may run a finalizer that releases that.
void list_buffer_numbers(lua_State *L, const Buffer *buffer, int added);
