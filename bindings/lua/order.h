// `next` and `pairs` with one order on every run, which lua/order_sort.h gives. Lua's own depends on
// addresses and on when the collector ran. lua_next keeps that order, and is the quicker for C.
#pragma once

#include <lua.h>
#include <stdint.h>

// Replaces the two globals. The state must have been made in the heap of lua/heap.h.
void order_open(lua_State *L);
// The function `next`.
int order_next(lua_State *L);

// Gives an object that replaces another the other's place among keys. Any other values are left alone.
void order_inherit(lua_State *L, int successor, int predecessor);
