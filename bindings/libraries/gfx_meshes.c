#include "base/log.h"
#include "base/words.h"
#include "draw/particles/drawing.h"
#include "draw/path.h"
#include "host/report.h"
#include "host/sources.h"
#include "libraries/gfx_buffers.h"
#include "libraries/gfx_paths.h"
#include "libraries/libraries.h"
#include "lua/box.h"
#include "lua/lists.h"
#include "lua/option_table.h"
#include "lua/vector.h"
#include "render/frame.h"
#include "render/shader.h"
#include "scene/model_draw.h"
#include "scene/shadows.h"

#include <math.h>

typedef struct {
  Primitive mode;
  int patch;
  int indices, instanced; // stack indices
} MeshOptions;

// Every driver that tessellates takes this many.
enum { MAX_PATCH_VERTICES = 32, GAVE_PATCH = 1 };

static const Option MESH_OPTIONS[] = {
    {"patch", OPTION_INT, offsetof(MeshOptions, patch), NULL, 1, MAX_PATCH_VERTICES},
    {"mode", OPTION_WORD, offsetof(MeshOptions, mode), PRIMITIVE_NAMES, 0, 0},
    {"indices", OPTION_VALUE, offsetof(MeshOptions, indices), NULL, 0, 0},
    {"instanced", OPTION_VALUE, offsetof(MeshOptions, instanced), NULL, 0, 0},
    {0},
};

typedef struct {
  const char *names[MESH_MAX_ATTRIBUTES + 1]; // the table keeps them alive
  bool per_instance[MESH_MAX_ATTRIBUTES];
  int count;
} Attributes;

static void read_names(lua_State *L, Attributes *attributes) {
  if (!lua_istable(L, 1)) raise_type(L, 1, "table of attributes");
  for (lua_pushnil(L); lua_next(L, 1); lua_pop(L, 1)) {
    if (lua_type(L, -2) != LUA_TSTRING)
      raise_argument(L, 1, "attributes need names, as in { a_position = { {0, 0}, ... } }");
    if (attributes->count == MESH_MAX_ATTRIBUTES)
      raise_argument(L, 1, "a mesh may have at most %d attributes", MESH_MAX_ATTRIBUTES);
    attributes->names[attributes->count++] = lua_tostring(L, -2);
  }
  if (attributes->count == 0) raise_argument(L, 1, "a mesh needs an attribute, such as a_position");
}

static void read_instanced(lua_State *L, int index, Attributes *attributes) {
  if (!lua_istable(L, index))
    raise_argument(L, 2, "option 'instanced': a list of names expected, got %s", value_type_name(L, index));
  size_t length = lua_rawlen(L, index), keys = 0;
  for (lua_pushnil(L); lua_next(L, index); lua_pop(L, 1), keys++) {
    const char *name = lua_type(L, -1) == LUA_TSTRING ? lua_tostring(L, -1) : luaL_typename(L, -1);
    int position = words_find(attributes->names, name);
    Error error;
    if (position < 0 && !words_reject(attributes->names, name, "attribute", &error))
      raise_argument(L, 2, "option 'instanced': %s", error.message);
    attributes->per_instance[position] = true;
  }
  if (keys != length) raise_argument(L, 2, "option 'instanced': a list of names expected");
}

// Returns a new reference to the buffer on top of the stack, or to one made from the list there, or NULL.
static Buffer *read_attribute(lua_State *L, const char *name, Error *error) {
  const Handle *box = value_to_tagged(L, -1, &BUFFER_TYPE);
  if (box && !box->object) raise_argument(L, 1, "attribute '%s': the buffer has been released", name);
  if (box) return object_retain(box->object);
  if (!lua_istable(L, -1))
    raise_argument(L, 1, "attribute '%s' must be a list or a buffer, not a %s", name, value_type_name(L, -1));
  if (lua_rawlen(L, -1) > MESH_MAX_VERTICES)
    raise_argument(L, 1, "a mesh may have at most %d vertices", MESH_MAX_VERTICES);
  FloatList list;
  if (!value_to_floats(L, -1, &list, error)) raise_message(L, "attribute '%s': %s", name, error->message);
  if (list.width == 1 && list.count > 0 && strcmp(name, "a_position") == 0)
    log_warning(NULL, 0,
                "a_position is a flat list, so each number is a vertex; write points as { {x, y}, ... }");
  return buffer_new((BufferShape){SCALAR_FLOAT, list.width, (int)list.count, list.width, false}, list.values,
                    error);
}

static bool add_attributes(lua_State *L, const Attributes *attributes, Mesh *mesh, Error *error) {
  const char *first = NULL;
  for (int i = 0; i < attributes->count; i++) {
    const char *name = attributes->names[i];
    lua_pushstring(L, name);
    lua_rawget(L, 1);
    Buffer *buffer = read_attribute(L, name, error);
    if (!buffer) return false;
    int count = buffer->shape.count;
    mesh_add_buffer(mesh, name, buffer, attributes->per_instance[i]);
    object_drop(buffer);
    lua_pop(L, 1);
    if (attributes->per_instance[i]) continue;
    if (first && count != mesh->vertex_count)
      raise_argument(L, 1, "attribute '%s' has %d items, but '%s' has %d", name, count, first,
                     mesh->vertex_count);
    first = name;
    mesh->vertex_count = count;
  }
  if (!first) raise_argument(L, 2, "option 'instanced': some attribute must be left to give the vertices");
  return true;
}

static bool add_indices(lua_State *L, int index, Mesh *mesh, Error *error) {
  double *numbers;
  size_t count;
  if (!value_to_doubles(L, index, &numbers, &count, error))
    raise_argument(L, 2, "option 'indices': %s", error->message);
  uint32_t *indices = lists_scratch(count, sizeof *indices);
  for (size_t i = 0; i < count; i++) {
    if (!(numbers[i] >= 1 && numbers[i] <= mesh->vertex_count) || numbers[i] != floor(numbers[i]))
      raise_argument(L, 2, "index %zu is %.14g, which is out of range: the vertices count from 1 to %d",
                     i + 1, numbers[i], mesh->vertex_count);
    indices[i] = (uint32_t)numbers[i] - 1;
  }
  return mesh_set_indices(mesh, indices, (int)count, error);
}

// The box holds the mesh from the start, since reading its lists may raise.
static bool fill_mesh(lua_State *L, Handle *box, Error *error) {
  Attributes attributes = {0};
  read_names(L, &attributes);
  MeshOptions options = {.patch = 3};
  if (arg_options(L, 2, MESH_OPTIONS, &options) & GAVE_PATCH && options.mode != PRIMITIVE_PATCHES)
    raise_argument(L, 2, "option 'patch' needs mode = \"patches\"");
  if (options.instanced) read_instanced(L, options.instanced, &attributes);
  box->object = mesh_new(options.mode, 0);
  if (options.mode == PRIMITIVE_PATCHES) mesh_set_patch(box->object, options.patch);
  bool filled = add_attributes(L, &attributes, box->object, error) &&
                (!options.indices || add_indices(L, options.indices, box->object, error));
  if (!filled) box_empty(box);
  lua_settop(L, 3);
  return filled;
}

static int l_new_mesh(lua_State *L) {
  args_at_most(L, 2);
  lua_settop(L, 2);
  Handle *box = box_push(L, &MESH_TYPE);
  Error error;
  if (!WITH_ROOM(L, fill_mesh(L, box, &error))) raise_error(L, &error);
  return box_finish(L, box, NULL);
}

static MeshAttribute *arg_attribute(lua_State *L, int index, const Mesh *mesh) {
  const char *names[MESH_MAX_ATTRIBUTES + 1];
  mesh_list_names(mesh, names);
  return &mesh->attributes.items[arg_word(L, index, names, "attribute")];
}

static int l_mesh_set(lua_State *L) {
  arg_buffer_write(L, 3, arg_attribute(L, 2, arg_object(L, 1, &MESH_TYPE))->buffer);
  return 0;
}

static int l_load_model(lua_State *L) {
  args_at_most(L, 1);
  Error error;
  const char *path = arg_path(L, 1);
  Handle *box = box_push(L, &MODEL_TYPE);
  BOX_LOAD(L, box, load_model(path, &error));
  return box_finish_asset(L, box, &error);
}

// Sets `model` to NULL for a plain mesh.
static Mesh *arg_geometry(lua_State *L, Model **model) {
  *model = NULL;
  if (value_to_tagged(L, 1, &MESH_TYPE)) return arg_object(L, 1, &MESH_TYPE);
  if (!value_to_tagged(L, 1, &MODEL_TYPE)) raise_type(L, 1, "mesh or model");
  *model = arg_object(L, 1, &MODEL_TYPE);
  object_note_read(*model);
  return (*model)->contents->mesh;
}

static void arg_range(lua_State *L, int *first, int *count) {
  if (args_at_most(L, 3) == 1) return;
  *first = lua_isnil(L, 2) ? 0 : arg_int(L, 2, 1, *count + 1) - 1;
  *count -= *first;
  if (!lua_isnoneornil(L, 3)) *count = arg_int(L, 3, 0, *count);
}

static int draw_geometry(lua_State *L, Mesh *mesh, const Model *model, const MeshDraw *draw) {
  const Shader *shader = state.setup.pass.shader;
  Error error;
  if (!primitive_suits(mesh->primitive, shader ? shader->compiled.program : NULL, &error))
    raise_error(L, &error);
  const MeshAttribute *limit = mesh_shortest_instanced(mesh);
  if (limit && draw->instances > limit->buffer->shape.count)
    raise_message(L, "%d instances reach past the %d items of '%s'", draw->instances,
                  limit->buffer->shape.count, limit->name);
  if (model)
    draw_model(model, draw->first, draw->count, draw->instances);
  else
    scene_draw(mesh, draw);
  return 0;
}

static int l_draw(lua_State *L) {
  if (value_to_tagged(L, 1, &PATH_TYPE)) {
    arg_draw_path(L);
    return 0;
  }
  if (value_to_tagged(L, 1, &PARTICLES_TYPE)) {
    Particles *particles = arg_object(L, 1, &PARTICLES_TYPE);
    int first = 0, count = (int)particles_count(particles);
    arg_range(L, &first, &count);
    Error error;
    if (!draw_particles(particles, first, count, &error)) raise_error(L, &error);
    return 0;
  }
  Model *model;
  Mesh *mesh = arg_geometry(L, &model);
  MeshDraw draw = mesh_default_draw(mesh);
  arg_range(L, &draw.first, &draw.count);
  return draw_geometry(L, mesh, model, &draw);
}

static int l_draw_instanced(lua_State *L) {
  args_at_most(L, 2);
  Model *model;
  Mesh *mesh = arg_geometry(L, &model);
  MeshDraw draw = mesh_default_draw(mesh);
  draw.instances = arg_int(L, 2, 0, MESH_MAX_VERTICES);
  return draw_geometry(L, mesh, model, &draw);
}

static int l_get(lua_State *L) {
  args_at_most(L, 2);
  lua_settop(L, 2);
  lua_newtable(L);
  Model *model;
  const Mesh *mesh = arg_geometry(L, &model);
  if (strcmp(arg_string(L, 2), "indices") != 0 || mesh_find(mesh, "indices")) {
    list_buffer_numbers(L, arg_attribute(L, 2, mesh)->buffer, 0);
  } else if (mesh->indices) {
    list_buffer_numbers(L, mesh->indices, 1);
  } else {
    for (int i = 1, count = mesh->vertex_count; i <= count; i++) {
      lua_pushinteger(L, i);
      lua_rawseti(L, -2, i);
    }
  }
  return 1;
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
  for (int i = 0; model && i < 3; i++)
    least[i] = model->contents->bounds.least[i], most[i] = model->contents->bounds.most[i];
  vector_push(L, 3, least);
  vector_push(L, 3, most);
  return 2;
}

// Making a table may run finalizers, so the model is read afresh for each animation.
static int l_animations(lua_State *L) {
  args_at_most(L, 1);
  lua_newtable(L);
  for (size_t i = 0;; i++) {
    const Model *model = arg_object(L, 1, &MODEL_TYPE);
    object_note_read(model);
    if (i >= model->contents->rig.animations.count) return 1;
    RigAnimation animation = model->contents->rig.animations.items[i];
    lua_createtable(L, 0, 2);
    lua_pushstring(L, animation.name);
    lua_setfield(L, -2, "name");
    lua_pushnumber(L, animation.duration);
    lua_setfield(L, -2, "duration");
    lua_rawseti(L, -2, (lua_Integer)i + 1);
  }
}

static uint32_t arg_animation(lua_State *L, int index, const Model *model) {
  enum { MOST_LISTED = 64 };
  const Rig *rig = &model->contents->rig;
  if (lua_type(L, index) != LUA_TNUMBER && lua_type(L, index) != LUA_TSTRING)
    raise_type(L, index, "name or number of an animation");
  if (!rig->animations.count) raise_argument(L, index, "the model has no animations");
  if (lua_type(L, index) == LUA_TNUMBER) return (uint32_t)arg_int(L, index, 1, (int)rig->animations.count);
  uint32_t number = model_find_animation(model, arg_string(L, index));
  if (number) return number;
  const char *names[MOST_LISTED + 1] = {0};
  for (size_t i = 0; i < rig->animations.count && i < MOST_LISTED; i++)
    names[i] = rig->animations.items[i].name;
  Error error;
  words_reject(names, arg_string(L, index), "animation", &error);
  raise_argument(L, index, "%s", error.message);
}

static int l_pose(lua_State *L) {
  args_at_most(L, 6);
  Model *model = arg_object(L, 1, &MODEL_TYPE);
  int given = args_given(L);
  Pose pose = {.is_passing =
                   frame_is_top_level() || (report_callback && strcmp(report_callback, "draw") == 0)};
  for (int i = 0; i < 2 && given > 1 + 2 * i; i++) {
    pose.animations[i] = arg_animation(L, 2 + 2 * i, model);
    pose.times[i] = i && lua_isnoneornil(L, 5) ? pose.times[0] : arg_number(L, 3 + 2 * i);
    if (!isfinite(pose.times[i])) pose.times[i] = 0;
  }
  if (pose.animations[1]) pose.mix = fmin(fmax(arg_number_or(L, 6, 0.5), 0), 1);
  shadows_note_pose(model);
  model_set_pose(model, &pose);
  return 0;
}

void gfx_open_meshes(lua_State *L) {
  library_add(L, "gfx",
              (luaL_Reg[]){{"new_mesh", l_new_mesh},
                           {"load_model", l_load_model},
                           {"draw", l_draw},
                           {"draw_instanced", l_draw_instanced},
                           {0}});
  box_define(L, &MESH_TYPE,
             (luaL_Reg[]){{"set", l_mesh_set},
                          {"get", l_get},
                          {"triangle_count", l_triangle_count},
                          {"bounds", l_bounds},
                          {0}});
  box_define(L, &MODEL_TYPE,
             (luaL_Reg[]){{"get", l_get},
                          {"triangle_count", l_triangle_count},
                          {"bounds", l_bounds},
                          {"animations", l_animations},
                          {"pose", l_pose},
                          {0}});
}
