// The immutable value `mat4`, and the transforms that it shares with `gfx`.
#pragma once

#include "base/matrix.h"

#include <lua.h>

// Defines the global.
void mat4_open(lua_State *L);
void mat4_push(lua_State *L, const Matrix *matrix);
// NULL for any other value.
const Matrix *mat4_test(lua_State *L, int index);
const Matrix *mat4_check(lua_State *L, int index);
// As value_to_numbers, but it takes a matrix too.
int mat4_or_numbers(lua_State *L, int index, double numbers[16]);

// matrix_project or matrix_unproject.
typedef bool (*Mapping)(double[3], const double[3], const Matrix *, const Matrix *, const double[4]);
// Pushes the mapped point's three numbers, or nil, and returns how many.
int mat4_push_mapped(lua_State *L, Mapping map, const double point[3], const Matrix *modelview,
                     const Matrix *projection, const double viewport[4]);

// Each reads all of the call's arguments, and raises before touching `matrix`.
// These multiply it on the right.
void mat4_apply_translation(lua_State *L, Matrix *matrix);
void mat4_apply_rotation(lua_State *L, Matrix *matrix);
void mat4_apply_scaling(lua_State *L, Matrix *matrix);
// These replace it.
void mat4_read_perspective(lua_State *L, Matrix *matrix);
void mat4_read_frustum(lua_State *L, Matrix *matrix);
void mat4_read_ortho(lua_State *L, Matrix *matrix);
void mat4_read_look_at(lua_State *L, Matrix *matrix);
