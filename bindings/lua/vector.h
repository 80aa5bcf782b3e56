// The immutable values `vec2`, `vec3` and `vec4`.
#pragma once

#include <lua.h>
#include <stdbool.h>

typedef struct {
  const void *tag;
  int size;
  bool is_color;    // a uniform may add or drop its alpha
  double values[4]; // zero past `size`
} Vector;

// Defines the globals.
void vector_open(lua_State *L);
void vector_push(lua_State *L, int size, const double *values);
void vector_push_color(lua_State *L, int size, const double *values);
// NULL for any other value.
const Vector *vector_test(lua_State *L, int index);
