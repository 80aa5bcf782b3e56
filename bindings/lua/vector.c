#include "lua/vector.h"

#include "lua/args.h"
#include "lua/internals_table.h"
#include "lua/mat4.h"
#include "lua/value.h"

#include <string.h>

// Indexed by size. An entry's address is the key of its metatable, and the table's is every vector's tag.
static const struct {
  const char *name, *fields;
} KINDS[5] = {[2] = {"vec2", "x and y"}, {"vec3", "x, y and z"}, {"vec4", "x, y, z and w"}};

void vector_push(lua_State *L, int size, const double *values) {
  Vector *vector = value_new(L, &KINDS[size], sizeof *vector);
  vector->tag = KINDS;
  vector->size = size;
  vector->is_color = false;
  for (int i = 0; i < 4; i++) vector->values[i] = i < size ? values[i] : 0;
}

// The quick way to push a result of an operand's size. Returns 1, for the result.
static inline int push_like(lua_State *L, const Vector *operand, const double values[4]) {
  Vector *result = internals_new_userdata_like(L, operand, sizeof *result);
  *result = (Vector){KINDS, operand->size, false, {values[0], values[1]}};
  if (operand->size > 2) result->values[2] = values[2];
  if (operand->size > 3) result->values[3] = values[3];
  return 1;
}

void vector_push_color(lua_State *L, int size, const double *values) {
  vector_push(L, size, values);
  ((Vector *)lua_touserdata(L, -1))->is_color = true;
}

const Vector *vector_test(lua_State *L, int index) { return value_to_tagged(L, index, KINDS); }

static inline const Vector *check_vector(lua_State *L, int index) {
  const Vector *vector = value_to_tagged(L, index, KINDS);
  if (!vector) raise_type(L, index, "vector");
  return vector;
}

static const Vector *check_size(lua_State *L, int index, int size) {
  const Vector *vector = vector_test(L, index);
  if (!vector || vector->size != size) raise_type(L, index, KINDS[size].name);
  return vector;
}

// Reads a vector of this size, or a number for every component.
static inline bool read_operand(lua_State *L, int index, int size, double values[4]) {
  if (stack_number(L, index, values)) {
    values[1] = values[2] = values[3] = values[0];
    return true;
  }
  const Vector *vector = value_to_tagged(L, index, KINDS);
  if (vector) memcpy(values, vector->values, sizeof vector->values);
  return vector && vector->size == size;
}

// As in GLSL, a last vector may be cut short, but every argument must be used.
static void gather_components(lua_State *L, int size, double values[4]) {
  int filled = 0;
  for (int index = 1, count = lua_gettop(L); index <= count; index++) {
    if (filled == size) raise_surplus(L, index - 1);
    double given[4];
    int length = value_to_numbers(L, index, given, 4);
    if (length < 1 && !lua_istable(L, index)) raise_type(L, index, "number, vector or list");
    if (length < 1 || (length > size - filled && lua_istable(L, index)))
      raise_argument(L, index, "expected a list of at most %d numbers, and not an empty one", size - filled);
    for (int i = 0; i < length && filled < size; i++) values[filled++] = given[i];
  }
  if (filled < size) raise_message(L, "%s needs %d components, got %d", KINDS[size].name, size, filled);
}

static inline int construct(lua_State *L, int size) {
  double values[4] = {0};
  int count = stack_count(L), numbers = 0;
  while (numbers < size && stack_number(L, numbers + 1, &values[numbers])) numbers++;
  if (count == 1 && numbers == 1)
    read_operand(L, 1, size, values);
  else if (count > 0 && (count != size || numbers != size))
    gather_components(L, size, values);
  vector_push(L, size, values);
  return 1;
}

static int new_vec2(lua_State *L) { return construct(L, 2); }
static int new_vec3(lua_State *L) { return construct(L, 3); }
static int new_vec4(lua_State *L) { return construct(L, 4); }

// The result is made first, so that the numbers go straight into it.
__attribute__((always_inline)) static inline int operate(lua_State *L, char symbol) {
  const Vector *left = value_to_tagged(L, 1, KINDS), *right = value_to_tagged(L, 2, KINDS);
  const Vector *vector = left ? left : check_vector(L, 2);
  int size = vector->size;
  double number = 0;
  if (left && right ? right->size != size : !stack_number(L, left ? 2 : 1, &number))
    value_reject_operands(L, symbol);
  Vector *result = internals_new_userdata_like(L, vector, sizeof *result);
  *result = (Vector){KINDS, size, false, {0}};
#pragma GCC unroll 4
  for (int i = 0; i < 4; i++)
    if (i < 2 || i < size)
      result->values[i] =
          value_combine(symbol, left ? left->values[i] : number, right ? right->values[i] : number);
  return 1;
}

static double dot(const double a[4], const double b[4]) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3];
}

static int multiply_row(lua_State *L, const Vector *row, const Matrix *matrix) {
  double product[4] = {0};
  for (int i = 0; i < 16; i++) product[i / 4] += row->values[i % 4] * matrix->m[i];
  vector_push(L, 4, product);
  return 1;
}

static int vector_add(lua_State *L) { return operate(L, '+'); }
static int vector_subtract(lua_State *L) { return operate(L, '-'); }
static int vector_divide(lua_State *L) { return operate(L, '/'); }
static int vector_modulo(lua_State *L) { return operate(L, '%'); }

static int vector_multiply(lua_State *L) {
  double factor;
  const Matrix *matrix = stack_number(L, 2, &factor) ? NULL : mat4_test(L, 2);
  const Vector *row = matrix ? vector_test(L, 1) : NULL;
  return row && row->size == 4 ? multiply_row(L, row, matrix) : operate(L, '*');
}

static int vector_negate(lua_State *L) {
  const Vector *vector = check_vector(L, 1);
  const double *v = vector->values;
  return push_like(L, vector, (double[]){-v[0], -v[1], -v[2], -v[3]});
}

static int vector_equals(lua_State *L) {
  const Vector *a = vector_test(L, 1), *b = vector_test(L, 2);
  bool equal = a && b && a->size == b->size;
  for (int i = 0; equal && i < 4; i++) equal = a->values[i] == b->values[i];
  lua_pushboolean(L, equal);
  return 1;
}

static int vector_size(lua_State *L) {
  lua_pushinteger(L, check_vector(L, 1)->size);
  return 1;
}

static int vector_to_string(lua_State *L) {
  const Vector *vector = check_vector(L, 1);
  value_push_text(L, KINDS[vector->size].name, vector->values, vector->size, 14);
  return 1;
}

// Pushes the component or the vector that one to four of these letters name.
static bool push_swizzle(lua_State *L, const Vector *vector, const char *name, size_t length,
                         const char letters[4]) {
  double picked[4] = {0};
  if (length < 1 || length > 4) return false;
  for (size_t i = 0; i < length; i++) {
    int position = 0;
    while (position < vector->size && letters[position] != name[i]) position++;
    if (position == vector->size) return false;
    picked[i] = vector->values[position];
  }
  if (length == 1)
    stack_push_number(L, picked[0]);
  else
    vector_push(L, (int)length, picked);
  return true;
}

static int vector_index(lua_State *L) {
  const Vector *vector = check_vector(L, 1);
  size_t length = 0;
  const Slot *key = stack_slot(L, 2);
  const char *name = stack_count(L) >= 2 && key->tag == SLOT_SHORT_STRING ? slot_string(key, &length) : NULL;
  if (length == 1 && name[0] >= 'x' && name[0] <= 'z' && name[0] - 'x' < vector->size) {
    stack_push_number(L, vector->values[name[0] - 'x']);
    return 1;
  }
  if (name &&
      (value_push_method(L) || push_swizzle(L, vector, name, length, "xyzw") ||
       push_swizzle(L, vector, name, length, "rgba") || push_swizzle(L, vector, name, length, "stpq")))
    return 1;
  if (lua_type(L, 2) != LUA_TNUMBER) value_reject_key(L, KINDS[vector->size].fields);
  int position = value_key_position(L, vector->size);
  if (position < 0) return 0;
  stack_push_number(L, vector->values[position]);
  return 1;
}

static int vector_dot(lua_State *L) {
  const Vector *a = check_vector(L, 1), *b = check_size(L, 2, a->size);
  args_at_most(L, 2);
  stack_push_number(L, dot(a->values, b->values));
  return 1;
}

static int vector_cross(lua_State *L) {
  const double *a = check_size(L, 1, 3)->values, *b = check_size(L, 2, 3)->values;
  args_at_most(L, 2);
  vector_push(L, 3,
              (double[]){a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]});
  return 1;
}

static int vector_length(lua_State *L) {
  const Vector *vector = check_vector(L, 1);
  args_at_most(L, 1);
  stack_push_number(L, sqrt(dot(vector->values, vector->values)));
  return 1;
}

static int vector_distance(lua_State *L) {
  const Vector *a = check_vector(L, 1), *b = check_size(L, 2, a->size);
  args_at_most(L, 2);
  double between[4];
  for (int i = 0; i < 4; i++) between[i] = b->values[i] - a->values[i];
  stack_push_number(L, sqrt(dot(between, between)));
  return 1;
}

static int vector_normalize(lua_State *L) {
  const Vector *vector = check_vector(L, 1);
  args_at_most(L, 1);
  double unit[4], length = sqrt(dot(vector->values, vector->values));
  for (int i = 0; i < 4; i++) unit[i] = length == 0 ? 0 : vector->values[i] / length;
  return push_like(L, vector, unit);
}

static int vector_mix(lua_State *L) {
  const Vector *a = check_vector(L, 1), *b = check_size(L, 2, a->size);
  double amount[4], mixed[4];
  if (!read_operand(L, 3, a->size, amount))
    raise_argument(L, 3, "number or %s expected, got %s", KINDS[a->size].name, value_type_name(L, 3));
  args_at_most(L, 3);
  for (int i = 0; i < 4; i++) mixed[i] = a->values[i] * (1 - amount[i]) + b->values[i] * amount[i];
  return push_like(L, a, mixed);
}

static int vector_limit(lua_State *L) {
  const Vector *vector = check_vector(L, 1);
  args_at_most(L, 2);
  double most = arg_between(L, 2, 0, INFINITY), length = sqrt(dot(vector->values, vector->values)),
         limited[4];
  for (int i = 0; i < 4; i++)
    limited[i] = length > most ? vector->values[i] / length * most : vector->values[i];
  return push_like(L, vector, limited);
}

static int vector_angle(lua_State *L) {
  const double *v = check_size(L, 1, 2)->values;
  args_at_most(L, 1);
  stack_push_number(L, atan2(v[1], v[0]));
  return 1;
}

static int vector_rotate(lua_State *L) {
  const double *v = check_size(L, 1, 2)->values;
  args_at_most(L, 2);
  double angle = arg_number(L, 2), cosine = cos(angle), sine = sin(angle);
  vector_push(L, 2, (double[]){v[0] * cosine - v[1] * sine, v[0] * sine + v[1] * cosine});
  return 1;
}

static int vector_unpack(lua_State *L) {
  const Vector *vector = check_vector(L, 1);
  args_at_most(L, 1);
  for (int i = 0; i < vector->size; i++) stack_push_number(L, vector->values[i]);
  return vector->size;
}

static const luaL_Reg METAMETHODS[] = {
    {"__add", vector_add},
    {"__sub", vector_subtract},
    {"__mul", vector_multiply},
    {"__div", vector_divide},
    {"__mod", vector_modulo},
    {"__unm", vector_negate},
    {"__eq", vector_equals},
    {"__len", vector_size},
    {"__index", vector_index},
    {"__tostring", vector_to_string},
    {NULL, NULL},
};

#define COMMON_METHODS                                                                                       \
  {"dot", vector_dot}, {"length", vector_length}, {"distance", vector_distance},                             \
      {"normalize", vector_normalize}, {"mix", vector_mix}, {"limit", vector_limit},                         \
      {"unpack", vector_unpack}, {                                                                           \
    NULL, NULL                                                                                               \
  }

// Indexed by size.
static const luaL_Reg *const METHODS[5] = {
    [2] = (const luaL_Reg[]){{"angle", vector_angle}, {"rotate", vector_rotate}, COMMON_METHODS},
    (const luaL_Reg[]){{"cross", vector_cross}, COMMON_METHODS},
    (const luaL_Reg[]){COMMON_METHODS}};

void vector_open(lua_State *L) {
  static const lua_CFunction CONSTRUCTORS[5] = {[2] = new_vec2, new_vec3, new_vec4};
  for (int size = 2; size <= 4; size++) {
    value_define(L, &KINDS[size], KINDS[size].name, METAMETHODS, METHODS[size]);
    lua_register(L, KINDS[size].name, CONSTRUCTORS[size]);
  }
}
