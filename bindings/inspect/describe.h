// A Lua value in a few words. No metamethod runs. The collector must be stopped, or a finalizer might.
#pragma once

#include "base/text.h"

#include <lua.h>

// Appends one line of UTF-8. A string is cut after about `room` bytes.
void describe_value(lua_State *L, int index, size_t room, Text *text);
// As in a table's constructor: `name`, or `[1]`, `["two words"]`.
void describe_key(lua_State *L, int index, Text *text);
