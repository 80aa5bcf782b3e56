// What other bindings need of shaders.
#pragma once

#include "assets/shader_build.h"

#include <lua.h>

// Builds a shader whose stages are texts in the script, which this finds the places of. Returns 1, for its
// box.
int push_written_shader(lua_State *L, StageSpec stages[GLSL_STAGES], unsigned flags);
