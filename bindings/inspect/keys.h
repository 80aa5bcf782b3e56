// A table's keys in a stable order: numbers, strings, booleans, and then objects by address.
#pragma once

#include "base/array.h"

#include <lua.h>

typedef struct {
  int type;
  long double order; // holds any integer, float or address exactly
  const char *chars;
  size_t length;
  int slot; // an object's, in the list that keys_sorted leaves
} Key;

typedef ARRAY(Key) Keys;

// Pushes one value, which must stay on the stack, with the table unchanged and the collector stopped, for as
// long as the keys are used. The caller frees them.
Keys keys_sorted(lua_State *L, int table);
// `objects` is the index of that value.
void keys_push(lua_State *L, const Key *key, int objects);
// How many keys the table has, but no more than `most`.
size_t keys_count(lua_State *L, int table, size_t most);
