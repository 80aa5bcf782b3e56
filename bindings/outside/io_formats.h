// The formats of `io.read`, `file:read` and `lines`.
#pragma once

#include "outside/stream.h"

// Reads by the arguments from `first` on, and returns as `file:read` does.
int io_formats_read(lua_State *L, Stream *stream, int first);
// Returns as Lua's functions for files do, from a result that is minus errno for a failure. A wait that the
// watchdog has cut short raises here. `path` may be NULL.
int io_push_result(lua_State *L, int64_t result, const char *path);
// The same for a command's code.
int io_push_exit(lua_State *L, int64_t code);
// As arg_path, except that a number stands for its digits, as anywhere in Lua's own libraries.
const char *arg_file_name(lua_State *L, int index);
