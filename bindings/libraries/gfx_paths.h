// What other bindings need of paths.
#pragma once

#include "lua/box.h"

// Ends the making of a path whose curves are filled in. Returns 1, for the box.
int path_box_finish(lua_State *L, Handle *box);
// Draws argument 1.
void arg_draw_path(lua_State *L);
