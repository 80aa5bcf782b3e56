// The world outside Lua's heap: files, commands, clocks and the terminal. A frame that is replayed hears what
// it heard before and changes nothing, and a save that fails leaves the files as they were.
#pragma once

#include <lua.h>
#include <stdbool.h>

void outside_open(lua_State *L);

// Goes before a top level that has no state to keep.
void outside_start_over(void);
// These two bracket the script's part of each frame and of each top level, once its Frame has been entered.
void outside_enter(lua_State *L);
void outside_leave(lua_State *L, bool good);

// These two bracket a save, from before its top level until it is kept or undone.
void outside_begin_save(void);
void outside_end_save(bool kept);
