// Tells the locals of a file from those that are private to one of its functions, which a save treats
// differently.
#pragma once

#include <lua.h>
#include <stdbool.h>

// For the chunk on top of the stack, notes which captured locals are declared inside a function.
void upvalues_survey(lua_State *L);
// For a function of a surveyed file, on top of the stack, says whether upvalue `n` is one of those.
bool upvalues_is_private(lua_State *L, int n);
void upvalues_forget(void);
