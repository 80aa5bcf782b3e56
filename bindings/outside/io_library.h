// Lua's `io`, on handles that a checkpoint can hold. Paths and commands start at the sketch's folder.
#pragma once

#include <lua.h>
#include <stdbool.h>
#include <stdint.h>

void io_library_open(lua_State *L);
// For a file or an iterator over its lines, gives a hash that is the same for one opened alike and as far
// read.
bool io_fingerprint(lua_State *L, int index, uint64_t *hash);

// These two bracket a top level. `io.input` and `io.output` keep their running files, as variables would,
// unless the top level chooses others than it did before.
void io_begin_top_level(lua_State *L);
void io_end_top_level(lua_State *L);
