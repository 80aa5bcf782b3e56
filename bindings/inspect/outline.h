// Answers a check's questions about the sketch's code.
#pragma once

#include "check/code.h"

#include <lua.h>

void outline_sketch(lua_State *L, SketchOutline *outline);
bool outline_spells_zero_alpha(lua_State *L, const char *file, int line);
