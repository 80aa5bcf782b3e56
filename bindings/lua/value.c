#include "lua/value.h"

#include "base/words.h"
#include "lua/args.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_METHODS = 32 };
enum { ROOMY = 128 }; // in a table of this size, few names collide

static int refuse_change(lua_State *L) {
  const char *name = value_type_name(L, 1);
  raise_message(L, "a %s is immutable: make a new one with %s(...)", name, name);
}

void value_define(lua_State *L, const void *key, const char *name, const luaL_Reg *metamethods,
                  const luaL_Reg *methods) {
  lua_createtable(L, 0, ROOMY);
  lua_pushstring(L, name);
  lua_setfield(L, -2, "__name");
  lua_createtable(L, 0, ROOMY);
  luaL_setfuncs(L, methods, 0);
  luaL_setfuncs(L, metamethods, 1);
  lua_pushcfunction(L, refuse_change);
  lua_setfield(L, -2, "__newindex");
  lua_pushstring(L, name);
  lua_setfield(L, -2, "__metatable");
  lua_rawsetp(L, LUA_REGISTRYINDEX, key);
}

void value_reject_operands(lua_State *L, char symbol) {
  raise_message(L, "cannot compute %s %c %s", value_type_name(L, 1), symbol, value_type_name(L, 2));
}

int value_key_position(lua_State *L, int count) {
  lua_Integer key = lua_tointeger(L, 2);
  return key >= 1 && key <= count ? (int)key - 1 : -1;
}

static int compare_names(const void *a, const void *b) {
  return strcmp(*(const char *const *)a, *(const char *const *)b);
}

void value_reject_key(lua_State *L, const char *fields) {
  const char *name = value_type_name(L, 1), *methods[MOST_METHODS + 1] = {NULL};
  if (lua_type(L, 2) != LUA_TSTRING)
    raise_message(L, "cannot index a %s with a %s", name, value_type_name(L, 2));
  size_t count = 0;
  for (lua_pushnil(L); count < MOST_METHODS && lua_next(L, lua_upvalueindex(1)); lua_pop(L, 1))
    methods[count++] = lua_tostring(L, -2);
  qsort(methods, count, sizeof *methods, compare_names);
  Error error;
  words_reject(methods, lua_tostring(L, 2), "field or method", &error);
  raise_message(L, "a %s has %s: %s", name, fields, error.message);
}

void value_push_text(lua_State *L, const char *name, const double *numbers, int count, int digits) {
  luaL_Buffer text;
  luaL_buffinit(L, &text);
  luaL_addstring(&text, name);
  for (int i = 0; i < count; i++) {
    // Adding zero turns -0 into 0.
    char number[40];
    snprintf(number, sizeof number, "%s%.*g", i ? ", " : "(", digits, numbers[i] + 0.0);
    luaL_addstring(&text, number);
  }
  luaL_addchar(&text, ')');
  luaL_pushresult(&text);
}
