#include "base/log.h"
#include "box.h"
#include "draw/model.h"
#include "library.h"
#include "lists.h"
#include "option_table.h"
#include "sources.h"
#include "vector.h"

#include <math.h>

typedef struct {
  Primitive mode;
  int indices; // a stack index
} MeshOptions;

static const Option MESH_OPTIONS[] = {
    {"mode", OPTION_WORD, offsetof(MeshOptions, mode), PRIMITIVE_NAMES, 0, 0},
    {"indices", OPTION_VALUE, offsetof(MeshOptions, indices), NULL, 0, 0},
    {0},
};

static FloatList read_attribute(lua_State *L, int index, const char *name) {
  FloatList list;
  Error error;
  if (!value_to_floats(L, index, &list, &error)) raise_message(L, "attribute '%s': %s", name, error.message);
  return list;
}

// Checks the names and lengths, and returns the number of vertices.
static int count_vertices(lua_State *L) {
  if (!lua_istable(L, 1)) raise_type(L, 1, "table of attributes");
  const char *first = NULL;
  size_t count = 0, attributes = 0;
  for (lua_pushnil(L); lua_next(L, 1); lua_pop(L, 1)) {
    if (lua_type(L, -2) != LUA_TSTRING)
      raise_argument(L, 1, "attributes need names, as in { a_position = { {0, 0}, ... } }");
    const char *name = lua_tostring(L, -2);
    if (!lua_istable(L, -1))
      raise_argument(L, 1, "attribute '%s' must be a list, not a %s", name, value_type_name(L, -1));
    size_t length = lua_rawlen(L, -1);
    if (first && length != count)
      raise_argument(L, 1, "attribute '%s' has %zu items, but '%s' has %zu", name, length, first, count);
    if (++attributes > MESH_MAX_ATTRIBUTES)
      raise_argument(L, 1, "a mesh may have at most %d attributes", MESH_MAX_ATTRIBUTES);
    first = name;
    count = length;
  }
  if (!first) raise_argument(L, 1, "a mesh needs an attribute, such as a_position");
  if (count > MESH_MAX_VERTICES)
    raise_argument(L, 1, "a mesh may have at most %d vertices", MESH_MAX_VERTICES);
  return (int)count;
}

static void add_indices(lua_State *L, int index, Mesh *mesh) {
  double *numbers;
  size_t count;
  Error error;
  if (!value_to_doubles(L, index, &numbers, &count, &error))
    raise_argument(L, 2, "option 'indices': %s", error.message);
  uint32_t *indices = lists_scratch(count, sizeof *indices);
  for (size_t i = 0; i < count; i++) {
    if (!(numbers[i] >= 1 && numbers[i] <= mesh->vertex_count) || numbers[i] != floor(numbers[i]))
      raise_argument(L, 2, "index %zu is %.14g, which is out of range: the vertices count from 1 to %d",
                     i + 1, numbers[i], mesh->vertex_count);
    indices[i] = (uint32_t)numbers[i] - 1;
  }
  if (!mesh_set_indices(mesh, indices, (int)count, &error)) raise_error(L, &error);
}

static int l_new_mesh(lua_State *L) {
  args_at_most(L, 2);
  lua_settop(L, 2);
  int vertex_count = count_vertices(L);
  MeshOptions options = {0};
  arg_options(L, 2, MESH_OPTIONS, &options);
  Handle *box = box_push(L, &MESH_TYPE);
  box->object = mesh_new(options.mode, vertex_count);
  Error error;
  for (lua_pushnil(L); lua_next(L, 1); lua_pop(L, 1)) {
    const char *name = luaL_checkstring(L, -2);
    FloatList list = read_attribute(L, -1, name);
    if (list.count != (size_t)vertex_count)
      raise_message(L, "attribute '%s' changed while it was read", name);
    if (list.width == 1 && list.count > 0 && strcmp(name, "a_position") == 0)
      log_warning(NULL, 0, "a_position is a flat list, so each number is a vertex; write points as { {x, y}, ... }");
    if (!mesh_add_attribute(box->object, name, list.width, list.values, &error)) raise_error(L, &error);
  }
  if (options.indices) add_indices(L, options.indices, box->object);
  return box_finish(L, box, &error);
}

static MeshAttribute *arg_attribute(lua_State *L, int index, const Mesh *mesh) {
  const char *names[MESH_MAX_ATTRIBUTES + 1] = {0};
  for (size_t i = 0; i < mesh->attributes.count && i < MESH_MAX_ATTRIBUTES; i++)
    names[i] = mesh->attributes.items[i].name;
  return &mesh->attributes.items[arg_word(L, index, names, "attribute")];
}

static int l_mesh_set(lua_State *L) {
  args_at_most(L, 4);
  Mesh *mesh = arg_object(L, 1, &MESH_TYPE);
  MeshAttribute *attribute = arg_attribute(L, 2, mesh);
  int first = lua_isnoneornil(L, 4) ? 0 : arg_int(L, 4, 1, mesh->vertex_count) - 1;
  FloatList list = read_attribute(L, 3, attribute->name);
  size_t components = (size_t)attribute->components, numbers = list.count * (size_t)list.width;
  if ((list.width != 1 && list.width != attribute->components) || numbers % components)
    raise_argument(L, 3, "attribute '%s' has %zu numbers for each vertex", attribute->name, components);
  if (numbers / components > (size_t)(mesh->vertex_count - first))
    raise_argument(L, 3, "%zu vertices from number %d reach past the mesh's %d", numbers / components,
                   first + 1, mesh->vertex_count);
  mesh_update(mesh, attribute, first, (int)(numbers / components), list.values);
  return 0;
}

static int l_load_model(lua_State *L) {
  args_at_most(L, 1);
  Error error;
  return box_return_cached(L, load_model(arg_path(L, 1), &error), &error);
}

// Sets `model` to NULL for a plain mesh.
static Mesh *arg_geometry(lua_State *L, Model **model) {
  *model = NULL;
  if (value_to_tagged(L, 1, &MESH_TYPE)) return arg_object(L, 1, &MESH_TYPE);
  if (!value_to_tagged(L, 1, &MODEL_TYPE)) raise_type(L, 1, "mesh or model");
  *model = arg_object(L, 1, &MODEL_TYPE);
  return (*model)->contents.mesh;
}

static int l_draw(lua_State *L) {
  int count = args_at_most(L, 3);
  Model *model;
  Mesh *mesh = arg_geometry(L, &model);
  MeshDraw draw = mesh_default_draw(mesh);
  if (count > 1) {
    draw.first = lua_isnil(L, 2) ? 0 : arg_int(L, 2, 1, draw.count + 1) - 1;
    draw.count -= draw.first;
    if (!lua_isnoneornil(L, 3)) draw.count = arg_int(L, 3, 0, draw.count);
  }
  if (model)
    draw_model(model, draw.first, draw.count);
  else
    draw_mesh(mesh, &draw);
  return 0;
}

static int l_triangle_count(lua_State *L) {
  args_at_most(L, 1);
  Model *model;
  lua_pushinteger(L, mesh_triangle_count(arg_geometry(L, &model)));
  return 1;
}

static int l_bounds(lua_State *L) {
  args_at_most(L, 1);
  Model *model;
  const Mesh *mesh = arg_geometry(L, &model);
  double least[3], most[3];
  if (!model) mesh_bounds(mesh, least, most);
  vector_push(L, 3, model ? model->contents.least : least);
  vector_push(L, 3, model ? model->contents.most : most);
  return 2;
}

void gfx_open_meshes(lua_State *L) {
  library_add(L, "gfx",
              (luaL_Reg[]){{"new_mesh", l_new_mesh}, {"load_model", l_load_model}, {"draw", l_draw}, {0}});
  box_define(
      L, &MESH_TYPE,
      (luaL_Reg[]){{"set", l_mesh_set}, {"triangle_count", l_triangle_count}, {"bounds", l_bounds}, {0}});
  box_define(L, &MODEL_TYPE, (luaL_Reg[]){{"triangle_count", l_triangle_count}, {"bounds", l_bounds}, {0}});
}
