#include "libraries/gfx_buffers.h"

#include "libraries/libraries.h"
#include "lua/box.h"
#include "lua/lists.h"
#include "render/mesh.h"

static const char *const TYPE_NAMES[] = {"float", "vec2", "vec3", "vec4", "int", "uint", NULL};
// An array of vec3 has gaps in a shader's storage.
static const BufferShape SHAPES[] = {{SCALAR_FLOAT, 1, 0, 1, 0}, {SCALAR_FLOAT, 2, 0, 2, 0},
                                     {SCALAR_FLOAT, 3, 0, 4, 0}, {SCALAR_FLOAT, 4, 0, 4, 0},
                                     {SCALAR_INT, 1, 0, 1, 0},   {SCALAR_UINT, 1, 0, 1, 0}};

static const void *read_list(lua_State *L, int index, BufferShape shape, size_t *count) {
  double *numbers;
  Error error;
  if (!value_to_doubles(L, index, &numbers, count, &error)) raise_argument(L, index, "%s", error.message);
  size_t items = lua_rawlen(L, index);
  bool holds_matrices = *count == 16 * items && (shape.components == 1 || shape.components == 4);
  if (!holds_matrices && *count != items && *count != items * (size_t)shape.components)
    raise_argument(L, index, "each item needs %d numbers, not %zu", shape.components, *count / items);
  uint32_t *packed = lists_scratch(*count, sizeof *packed);
  for (size_t i = 0; i < *count; i++) {
    packed[i] = scalar_pack(shape.scalar, numbers[i]);
    if (shape.scalar != SCALAR_FLOAT && scalar_unpack(shape.scalar, packed[i]) != numbers[i])
      raise_argument(L, index, "number %zu is %.14g, which this type of integer cannot hold", i + 1,
                     numbers[i]);
  }
  return packed;
}

static const void *arg_buffer_items(lua_State *L, int index, BufferShape shape, int *count) {
  bool is_packed = lua_type(L, index) == LUA_TSTRING;
  if (!is_packed && !lua_istable(L, index)) raise_type(L, index, "list or packed string");
  size_t given, each = (size_t)shape.components * (is_packed ? sizeof(uint32_t) : 1);
  const void *items = is_packed ? lua_tolstring(L, index, &given) : read_list(L, index, shape, &given);
  if (given % each)
    raise_argument(L, index, "each item needs %zu %s, but there are %zu in all", each,
                   is_packed ? "bytes" : "numbers", given);
  if (given / each > MESH_MAX_VERTICES)
    raise_argument(L, index, "%zu items are past the limit of %d", given / each, MESH_MAX_VERTICES);
  *count = (int)(given / each);
  return items;
}

void arg_buffer_write(lua_State *L, int index, Buffer *buffer) {
  args_at_most(L, index + 1);
  int first = lua_isnoneornil(L, index + 1) ? 0 : arg_int(L, index + 1, 1, buffer->shape.count) - 1, count;
  const void *items = arg_buffer_items(L, index, buffer->shape, &count);
  if (count > buffer->shape.count - first)
    raise_argument(L, index, "%d items from number %d reach past the last, which is %d", count, first + 1,
                   buffer->shape.count);
  buffer_write(buffer, first, count, items);
}

static Buffer *make_buffer(lua_State *L, Error *error) {
  BufferShape shape = SHAPES[arg_word(L, 1, TYPE_NAMES, "type")];
  const void *items = NULL;
  if (lua_type(L, 2) == LUA_TNUMBER)
    shape.count = arg_int(L, 2, 1, MESH_MAX_VERTICES);
  else
    items = arg_buffer_items(L, 2, shape, &shape.count);
  if (shape.count == 0) raise_argument(L, 2, "a buffer needs at least one item");
  return buffer_new(shape, items, error);
}

static int l_new_buffer(lua_State *L) {
  args_at_most(L, 2);
  lua_settop(L, 2);
  Handle *box = box_push(L, &BUFFER_TYPE);
  Error error;
  BOX_MAKE(L, box, make_buffer(L, &error));
  return box_finish(L, box, &error);
}

static int l_set(lua_State *L) {
  arg_buffer_write(L, 2, arg_object(L, 1, &BUFFER_TYPE));
  return 0;
}

void list_buffer_numbers(lua_State *L, const Buffer *buffer, int added) {
  BufferShape shape = buffer->shape;
  int count = shape.count * shape.components;
  uint32_t *numbers = lists_scratch((size_t)count, sizeof *numbers);
  buffer_read(buffer, 0, shape.count, numbers);
  for (int i = 0; i < count; i++) {
    double number = scalar_unpack(shape.scalar, numbers[i]);
    if (shape.scalar == SCALAR_FLOAT)
      lua_pushnumber(L, number);
    else
      lua_pushinteger(L, (lua_Integer)number + added);
    lua_rawseti(L, -2, i + 1);
  }
}

static int l_get(lua_State *L) {
  args_at_most(L, 1);
  lua_newtable(L);
  list_buffer_numbers(L, arg_object(L, 1, &BUFFER_TYPE), 0);
  return 1;
}

static int l_count(lua_State *L) {
  args_at_most(L, 1);
  lua_pushinteger(L, ((Buffer *)arg_object(L, 1, &BUFFER_TYPE))->shape.count);
  return 1;
}

void gfx_open_buffers(lua_State *L) {
  library_add(L, "gfx", (luaL_Reg[]){{"new_buffer", l_new_buffer}, {0}});
  box_define(L, &BUFFER_TYPE, (luaL_Reg[]){{"set", l_set}, {"get", l_get}, {"count", l_count}, {0}});
}
