// Holding to WebGL 2 what a sketch may use later than the frames that an export runs. Building a shader also
// reads its includes, and so brings them into the page.
#pragma once

#include "base/error.h"
#include "export/page/lua_names.h"

// Passes any file that is not named like a shader.
bool portability_check_file(const LuaNames *lua, const char *path, bool is_vertex, Error *error);
// Checks the shaders and logic operations that the Lua spells out. Files are named from `folder`.
bool portability_check_code(const LuaNames *lua, const char *folder, Error *error);
