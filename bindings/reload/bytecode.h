// What only the bytecode tells about the function on top of the stack.
#pragma once

#include <lua.h>
#include <stdbool.h>
#include <stdint.h>

// Identifies its code, wherever in its file it stands. Chained to `seed`.
uint64_t bytecode_fingerprint(lua_State *L, uint64_t seed);

// For a file's chunk: notes which of the locals that its functions capture are declared inside a function.
void bytecode_survey(lua_State *L);
// For a function of a surveyed file: whether upvalue `n` is one of those.
bool bytecode_is_private(lua_State *L, int n);
void bytecode_forget_surveys(void);
