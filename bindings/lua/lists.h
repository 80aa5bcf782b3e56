// Reading lists of numbers into memory that this module owns. Each result lasts until the next call.
#pragma once

#include "base/error.h"

#include <lua.h>
#include <stddef.h>

enum { LIST_MAX_WIDTH = 16 };

typedef struct {
  float *values;
  size_t count; // items
  int width;    // numbers in each
} FloatList;

// The items are all numbers, or all lists, vectors or matrices of one size.
bool value_to_floats(lua_State *L, int index, FloatList *list, Error *error);
// The same, flattened, at full precision.
bool value_to_doubles(lua_State *L, int index, double **values, size_t *count, Error *error);
// A flat list of x and y, or a list of points, as x, y and z.
FloatList arg_points(lua_State *L, int index, size_t most);
// A list of up to `most` colours, or else one colour. Where it `may_be_one`, that is tried first, so that
// {1, 0} is a grey and an alpha. Returns how many, or 0.
int value_to_colors(lua_State *L, int index, float (*colors)[4], int most, bool may_be_one, Error *error);
// Working memory for the caller, apart from the lists'.
void *lists_scratch(size_t count, size_t size);
