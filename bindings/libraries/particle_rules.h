// A particle system's `step` option.
#pragma once

#include <lua.h>

// Pushes the shader for the text or path at `step`. It declares those of the uniforms in the table at
// `uniforms`, which may be 0, that the rule does not.
void push_rule(lua_State *L, int step, int uniforms);
