#include "lua/mat4.h"

#include "lua/args.h"
#include "lua/value.h"
#include "lua/vector.h"

typedef struct {
  const void *tag;
  Matrix matrix;
} Mat4;

// Its address is the tag of every value, and the key of their metatable.
static const char NAME[] = "mat4";

void mat4_push(lua_State *L, const Matrix *matrix) {
  Mat4 *value = value_new(L, NAME, sizeof *value);
  *value = (Mat4){NAME, *matrix};
}

const Matrix *mat4_test(lua_State *L, int index) {
  const Mat4 *value = value_to_tagged(L, index, NAME);
  return value ? &value->matrix : NULL;
}

const Matrix *mat4_check(lua_State *L, int index) {
  const Matrix *matrix = mat4_test(L, index);
  if (!matrix) raise_type(L, index, NAME);
  return matrix;
}

int mat4_or_numbers(lua_State *L, int index, double numbers[16]) {
  int count = value_to_numbers(L, index, numbers, 16);
  const Matrix *matrix = count < 0 ? mat4_test(L, index) : NULL;
  if (!matrix) return count;
  for (int i = 0; i < 16; i++) numbers[i] = matrix->m[i];
  return 16;
}

static Matrix gather_components(lua_State *L) {
  Matrix matrix = {{0}};
  int filled = 0;
  for (int index = 1, count = lua_gettop(L); index <= count; index++) {
    if (filled == 16) raise_surplus(L, index - 1);
    double given[16];
    int length = value_to_numbers(L, index, given, 16 - filled);
    if (length < 1 && !lua_istable(L, index) && !vector_test(L, index))
      raise_type(L, index, "number, vector or list");
    if (length < 1) raise_argument(L, index, "expected a flat list or vectors, with 16 numbers in all");
    for (int i = 0; i < length; i++) matrix.m[filled++] = (float)given[i];
  }
  if (filled < 16) raise_message(L, "mat4 needs 16 numbers, got %d", filled);
  return matrix;
}

static int construct(lua_State *L) {
  // The first argument is the global table that was called.
  if (lua_gettop(L) > 0) lua_remove(L, 1);
  Matrix matrix = MATRIX_IDENTITY;
  if (mat4_test(L, 1)) return args_at_most(L, 1);
  if (lua_gettop(L) == 1 && lua_type(L, 1) == LUA_TNUMBER)
    for (int i = 0; i < 16; i += 5) matrix.m[i] = arg_float(L, 1);
  else if (lua_gettop(L) > 0)
    matrix = gather_components(L);
  mat4_push(L, &matrix);
  return 1;
}

// Reads a matrix, or a number for every component.
static bool read_operand(lua_State *L, int index, double values[16]) {
  const Matrix *matrix = mat4_test(L, index);
  double number = lua_tonumber(L, index);
  for (int i = 0; i < 16; i++) values[i] = matrix ? matrix->m[i] : number;
  return matrix || lua_type(L, index) == LUA_TNUMBER;
}

static int operate(lua_State *L, char symbol) {
  double a[16], b[16];
  if (!read_operand(L, 1, a) || !read_operand(L, 2, b)) value_reject_operands(L, symbol);
  Matrix result;
  for (int i = 0; i < 16; i++) result.m[i] = (float)value_combine(symbol, a[i], b[i]);
  mat4_push(L, &result);
  return 1;
}

// A vec3 is a point: it goes in with w = 1, and comes out divided by w unless that is 0.
static int transform_vector(lua_State *L, const Matrix *matrix, const Vector *vector) {
  const double *v = vector->values;
  double column[4] = {v[0], v[1], v[2], vector->size == 3 ? 1 : v[3]}, product[4] = {0};
  for (int i = 0; i < 16; i++) product[i % 4] += matrix->m[i] * column[i / 4];
  if (vector->size == 3 && product[3] != 0)
    for (int i = 0; i < 3; i++) product[i] /= product[3];
  vector_push(L, vector->size, product);
  return 1;
}

static int mat4_add(lua_State *L) { return operate(L, '+'); }
static int mat4_subtract(lua_State *L) { return operate(L, '-'); }
static int mat4_divide(lua_State *L) { return operate(L, '/'); }
static int mat4_modulo(lua_State *L) { return operate(L, '%'); }

static int mat4_multiply(lua_State *L) {
  const Matrix *left = mat4_test(L, 1), *right = mat4_test(L, 2);
  const Vector *vector = vector_test(L, 2);
  if (left && vector && vector->size > 2) return transform_vector(L, left, vector);
  if (!left || !right) return operate(L, '*');
  Matrix product;
  matrix_multiply(&product, left, right);
  mat4_push(L, &product);
  return 1;
}

static int mat4_negate(lua_State *L) {
  Matrix negated = *mat4_check(L, 1);
  for (int i = 0; i < 16; i++) negated.m[i] = -negated.m[i];
  mat4_push(L, &negated);
  return 1;
}

static int mat4_equals(lua_State *L) {
  const Matrix *a = mat4_test(L, 1), *b = mat4_test(L, 2);
  bool equal = a && b;
  for (int i = 0; equal && i < 16; i++) equal = a->m[i] == b->m[i];
  lua_pushboolean(L, equal);
  return 1;
}

static int mat4_size(lua_State *L) {
  lua_pushinteger(L, 16);
  return 1;
}

static int mat4_to_string(lua_State *L) {
  const Matrix *matrix = mat4_check(L, 1);
  double values[16];
  for (int i = 0; i < 16; i++) values[i] = matrix->m[i];
  value_push_text(L, NAME, values, 16, 7);
  return 1;
}

static int mat4_index(lua_State *L) {
  const Matrix *matrix = mat4_check(L, 1);
  if (lua_type(L, 2) == LUA_TNUMBER) {
    int position = value_key_position(L, 16);
    if (position < 0) return 0;
    lua_pushnumber(L, matrix->m[position]);
    return 1;
  }
  if (!value_push_method(L)) value_reject_key(L, "[1] to [16]");
  return 1;
}

static int mat4_inverse(lua_State *L) {
  const Matrix *matrix = mat4_check(L, 1);
  args_at_most(L, 1);
  Matrix inverse;
  if (!matrix_invert(&inverse, matrix))
    raise_message(L, "the matrix has no inverse: it is singular, or holds NaN or infinity");
  mat4_push(L, &inverse);
  return 1;
}

static int mat4_transpose(lua_State *L) {
  Matrix transposed;
  matrix_transpose(&transposed, mat4_check(L, 1));
  args_at_most(L, 1);
  mat4_push(L, &transposed);
  return 1;
}

static int mat4_unpack(lua_State *L) {
  const Matrix *matrix = mat4_check(L, 1);
  args_at_most(L, 1);
  for (int i = 0; i < 16; i++) lua_pushnumber(L, matrix->m[i]);
  return 16;
}

static int build(lua_State *L, void (*read_transform)(lua_State *, Matrix *)) {
  Matrix matrix = MATRIX_IDENTITY;
  read_transform(L, &matrix);
  mat4_push(L, &matrix);
  return 1;
}

static int mat4_translation(lua_State *L) { return build(L, mat4_apply_translation); }
static int mat4_rotation(lua_State *L) { return build(L, mat4_apply_rotation); }
static int mat4_scaling(lua_State *L) { return build(L, mat4_apply_scaling); }
static int mat4_perspective(lua_State *L) { return build(L, mat4_read_perspective); }
static int mat4_frustum(lua_State *L) { return build(L, mat4_read_frustum); }
static int mat4_ortho(lua_State *L) { return build(L, mat4_read_ortho); }
static int mat4_look_at(lua_State *L) { return build(L, mat4_read_look_at); }

int mat4_push_mapped(lua_State *L, Mapping map, const double point[3], const Matrix *modelview,
                     const Matrix *projection, const double viewport[4]) {
  double mapped[3];
  if (!map(mapped, point, modelview, projection, viewport)) {
    lua_pushnil(L);
    return 1;
  }
  for (int i = 0; i < 3; i++) lua_pushnumber(L, mapped[i]);
  return 3;
}

static int map_point(lua_State *L, Mapping map) {
  double point[3], viewport[4];
  int next = arg_point(L, 1, 3, point);
  const Matrix *modelview = mat4_check(L, next), *projection = mat4_check(L, next + 1);
  if (value_to_numbers(L, next + 2, viewport, 4) != 4)
    raise_argument(L, next + 2, "expected a viewport of four numbers: {x, y, width, height}");
  args_at_most(L, next + 2);
  return mat4_push_mapped(L, map, point, modelview, projection, viewport);
}

static int mat4_project(lua_State *L) { return map_point(L, matrix_project); }
static int mat4_unproject(lua_State *L) { return map_point(L, matrix_unproject); }

static const luaL_Reg METAMETHODS[] = {
    {"__add", mat4_add},
    {"__sub", mat4_subtract},
    {"__mul", mat4_multiply},
    {"__div", mat4_divide},
    {"__mod", mat4_modulo},
    {"__unm", mat4_negate},
    {"__eq", mat4_equals},
    {"__len", mat4_size},
    {"__index", mat4_index},
    {"__tostring", mat4_to_string},
    {NULL, NULL},
};

static const luaL_Reg METHODS[] = {
    {"inverse", mat4_inverse},
    {"transpose", mat4_transpose},
    {"unpack", mat4_unpack},
    {NULL, NULL},
};

static const luaL_Reg FUNCTIONS[] = {
    {"translation", mat4_translation}, {"rotation", mat4_rotation},
    {"scaling", mat4_scaling},         {"perspective", mat4_perspective},
    {"frustum", mat4_frustum},         {"ortho", mat4_ortho},
    {"look_at", mat4_look_at},         {"project", mat4_project},
    {"unproject", mat4_unproject},     {NULL, NULL},
};

void mat4_open(lua_State *L) {
  value_define(L, NAME, NAME, METAMETHODS, METHODS);
  lua_newtable(L);
  luaL_setfuncs(L, FUNCTIONS, 0);
  lua_createtable(L, 0, 1);
  lua_pushcfunction(L, construct);
  lua_setfield(L, -2, "__call");
  lua_setmetatable(L, -2);
  lua_setglobal(L, NAME);
}
