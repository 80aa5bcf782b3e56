// What a file's code reads, sets and spells out, as Lua's own compiler has understood it. A comment, or a
// word inside a string, is none of these.
#pragma once

#include "lua/internals.h"

// Goes through a loaded file that compiles, or all of them if `path` is NULL. The visitor must not raise.
void uses_visit(lua_State *L, const char *path, UseVisitor visit, void *context);
// Whether any loaded file has such a use.
bool uses_include(lua_State *L, UseKind kind, const char *name);
// The part of a name after its last dot.
const char *use_last_part(const char *name);
