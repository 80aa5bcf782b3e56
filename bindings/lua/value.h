// What the vectors and `mat4` share: arithmetic by component, indexing, printing and immutability.
#pragma once

#include "lua/internals.h"

#include <lauxlib.h>
#include <lua.h>
#include <math.h>
#include <stdbool.h>

// Registers a protected metatable under `key`. Each metamethod gets the table of methods as its upvalue.
void value_define(lua_State *L, const void *key, const char *name, const luaL_Reg *metamethods,
                  const luaL_Reg *methods);

// Pushes a userdata with the metatable registered under `key`. The caller fills it, tag first.
static inline void *value_new(lua_State *L, const void *key, size_t size) {
  void *value = lua_newuserdatauv(L, size, 0);
  lua_rawgetp(L, LUA_REGISTRYINDEX, key);
  lua_setmetatable(L, -2);
  return value;
}

// `symbol` is one of + - * / %.
static inline double value_combine(char symbol, double a, double b) {
  switch (symbol) {
  case '+': return a + b;
  case '-': return a - b;
  case '*': return a * b;
  case '/': return a / b;
  default: return a - b * floor(a / b);
  }
}

// For an operator whose two operands do not go together.
_Noreturn void value_reject_operands(lua_State *L, char symbol);

// These three serve `__index`, whose key is argument 2.
// The component that a number names, counting from 0; -1 where it names none.
int value_key_position(lua_State *L, int count);
// Pushes the method that the key names, if there is one.
static inline bool value_push_method(lua_State *L) {
  stack_push(L, stack_slot(L, 2)->integer, stack_slot(L, 2)->tag);
  if (lua_rawget(L, lua_upvalueindex(1)) != LUA_TNIL) return true;
  lua_pop(L, 1);
  return false;
}

_Noreturn void value_reject_key(lua_State *L, const char *fields);

// Pushes "name(1, 2, 3)", with each number to so many significant digits.
void value_push_text(lua_State *L, const char *name, const double *numbers, int count, int digits);
