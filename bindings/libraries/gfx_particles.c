#include "base/hash.h"
#include "base/root.h"
#include "draw/particles/simulation.h"
#include "draw/ribbon.h"
#include "gpu/device.h"
#include "libraries/gfx_textures.h"
#include "libraries/libraries.h"
#include "libraries/particle_options.h"
#include "lua/box.h"
#include "lua/lists.h"
#include "lua/option_table.h"
#include "session/app.h"
#include "session/run.h"

#include <math.h>

enum { MAX_RIBBON_POINTS = 1 << 20 };

static struct {
  uint64_t in_all, by_top_level;
  unsigned recording; // the one in which the top level made its last
} systems_made;
ROOT_STATE(systems_made, LIFETIME_RUN, NULL)
ROOT_REWOUND(systems_made)

// Every run of the top level gives the same seeds, and a save leaves those of later systems alone.
static uint64_t next_seed(void) {
  uint64_t serial;
  if (frame_is_top_level() && frame_now()->drawing == 0) {
    if (systems_made.recording != objects_recordings()) systems_made.by_top_level = 0;
    systems_made.recording = objects_recordings();
    serial = ++systems_made.by_top_level;
    if (!run_has_stepped()) systems_made.in_all = serial;
  } else {
    serial = ++systems_made.in_all;
  }
  return hash_bytes((uint64_t)app.options->seed, &serial, sizeof serial);
}

static int l_new_particles(lua_State *L) {
  args_at_most(L, 1);
  lua_settop(L, 1);
  size_t before = gpu_memory_used();
  Handle *box = box_push(L, &PARTICLES_TYPE);
  box->object = particles_new(next_seed());
  arg_configure_particles(L, 2, 1);
  lua_settop(L, 2);
  box->charge += garbage_charge(L, gpu_memory_used() > before ? gpu_memory_used() - before : 0);
  return 1;
}

static Particles *arg_particles(lua_State *L, int most) {
  args_at_most(L, most);
  return arg_object(L, 1, &PARTICLES_TYPE);
}

static int l_set(lua_State *L) {
  arg_particles(L, 2);
  if (!lua_istable(L, 2)) raise_type(L, 2, "options table");
  arg_configure_particles(L, 1, 2);
  return 0;
}

// A list with `width` numbers for each item, in memory that is left on the stack.
typedef struct {
  float *values;
  size_t count;
  int given_width; // 1 for a flat list
} Items;

static float *push_floats(lua_State *L, size_t count) {
  return memset(lua_newuserdatauv(L, count * sizeof(float), 0), 0, count * sizeof(float));
}

static Items read_colors(lua_State *L, int argument, int index, const char *option) {
  size_t count = lua_istable(L, index) && lua_rawlen(L, index) ? lua_rawlen(L, index) : 1;
  if (count > PARTICLES_MAX_COUNT) raise_argument(L, argument, "option '%s': the list is too long", option);
  Items colors = {push_floats(L, 4 * count), 0, 4};
  Error error;
  colors.count = (size_t)value_to_colors(L, index, (float(*)[4])colors.values, (int)count, true, &error);
  if (!colors.count) raise_argument(L, argument, "option '%s': %s", option, error.message);
  return colors;
}

// Short items are padded with zeros. Making room may run finalizers, so the list is read only after that.
static Items read_items(lua_State *L, int argument, int index, const char *option, int width) {
  size_t length = lua_istable(L, index) ? lua_rawlen(L, index) : 0;
  bool is_flat = length == 0 || lua_rawgeti(L, index, 1) == LUA_TNUMBER;
  if (length > 4 * (size_t)PARTICLES_MAX_COUNT)
    raise_argument(L, argument, "option '%s': the list is too long", option);
  size_t room = is_flat ? length : length * (size_t)width;
  float *values = push_floats(L, room);
  FloatList list;
  Error error;
  if (!value_to_floats(L, index, &list, &error))
    raise_argument(L, argument, "option '%s': %s", option, error.message);
  if (list.width > width || list.count != length ||
      (is_flat ? length % (size_t)width != 0 : list.width < 2 && width > 1))
    raise_argument(L, argument,
                   "option '%s': a list of vectors, or a flat one with %d number%s for each, expected",
                   option, width, width > 1 ? "s" : "");
  size_t stride = is_flat ? 1 : (size_t)width;
  for (size_t i = 0; i < length; i++)
    memcpy(values + i * stride, list.values + i * (size_t)list.width,
           (is_flat ? 1 : (size_t)list.width) * sizeof *values);
  return (Items){values, room / (size_t)width, list.width};
}

static bool has_depth(Items vectors) {
  for (size_t i = 0; i < vectors.count; i++)
    if (vectors.given_width == 3 || vectors.values[3 * i + 2] != 0) return true;
  return false;
}

// Returns whether it has 3D vectors.
static bool read_burst(lua_State *L, Burst *burst) {
  Option options[GIVEN_TRAITS + 1] = {0};
  int indices[GIVEN_TRAITS] = {0};
  for (size_t i = 0; i < GIVEN_TRAITS; i++)
    options[i] = (Option){TRAIT_NAMES[i], OPTION_VALUE, i * sizeof(int), NULL, 0, 0};
  luaL_checkstack(L, 3 * GIVEN_TRAITS + LUA_MINSTACK, NULL);
  arg_options(L, 2, options, indices);
  const char *first = NULL;
  bool is_3d = false;
  for (Trait trait = 0; trait < (Trait)GIVEN_TRAITS; trait++) {
    int index = indices[trait];
    if (!index) continue;
    const char *name = TRAIT_NAMES[trait];
    bool has_colors = trait == TRAIT_COLOR && lua_istable(L, index) && lua_rawgeti(L, index, 1) > LUA_TNUMBER;
    Items items =
        has_colors ? read_colors(L, 2, index, name) : read_items(L, 2, index, name, TRAIT_WIDTHS[trait]);
    if (first && items.count != burst->count)
      raise_argument(L, 2, "'%s' has %zu particles, but '%s' has %zu", name, items.count, first,
                     burst->count);
    first = name;
    burst->count = items.count;
    burst->traits[trait] = items.values;
    is_3d |= trait <= TRAIT_VELOCITY && has_depth(items);
  }
  return is_3d;
}

static bool emit(lua_State *L, const Burst *burst, bool is_3d, Error *error) {
  Particles *particles = arg_object(L, 1, &PARTICLES_TYPE);
  return (!is_3d || particles_make_3d(particles, error)) && particles_emit(particles, burst, error);
}

static int l_emit(lua_State *L) {
  arg_particles(L, 2);
  Burst burst = {0};
  if (!lua_istable(L, 2)) burst.count = (size_t)arg_int(L, 2, 0, 1000000000);
  bool is_3d = lua_istable(L, 2) && read_burst(L, &burst);
  Error error;
  if (!WITH_ROOM(L, emit(L, &burst, is_3d, &error))) raise_error(L, &error);
  return 0;
}

static int l_update(lua_State *L) {
  Particles *particles = arg_particles(L, 2);
  Error error;
  if (!particles_update(particles, arg_between(L, 2, 0, 1000000), &error)) raise_error(L, &error);
  return 0;
}

static int l_count(lua_State *L) {
  lua_pushinteger(L, (lua_Integer)particles_count(arg_particles(L, 1)));
  return 1;
}

static int l_get(lua_State *L) {
  size_t expected = particles_count(arg_particles(L, 2));
  Trait trait = arg_word(L, 2, TRAIT_NAMES, "field");
  lua_createtable(L, (int)expected * TRAIT_WIDTHS[trait], 0);
  Particles *particles = arg_object(L, 1, &PARTICLES_TYPE);
  size_t count = particles_count(particles) * (size_t)TRAIT_WIDTHS[trait];
  float *values = lists_scratch(count + 1, sizeof *values);
  particles_read(particles, trait, values);
  for (size_t i = 0; i < count; i++) {
    lua_pushnumber(L, values[i]);
    lua_rawseti(L, -2, (lua_Integer)i + 1);
  }
  return 1;
}

// Each is a stack index.
typedef struct {
  int width, colors, texture;
} RibbonOptions;

static int l_ribbon(lua_State *L) {
  static const Option OPTIONS[] = {VALUE_OPTION(RibbonOptions, width),
                                   VALUE_OPTION(RibbonOptions, colors),
                                   VALUE_OPTION(RibbonOptions, texture),
                                   {0}};
  static const float WHITE[] = {1, 1, 1, 1};
  args_at_most(L, 2);
  lua_settop(L, 2);
  RibbonOptions options = {0};
  arg_options(L, 2, OPTIONS, &options);
  bool has_one_width = !options.width || lua_type(L, options.width) == LUA_TNUMBER;
  float width = options.width                             ? (float)lua_tonumber(L, options.width)
                : pass_has_perspective(&state.setup.pass) ? 0.05F
                                                          : 8;
  Items widths = has_one_width ? (Items){&width, 1, 1} : read_items(L, 2, options.width, "width", 1);
  if (!widths.count) raise_argument(L, 2, "option 'width': a number, or a list of some, expected");
  Items colors = options.colors ? read_colors(L, 2, options.colors, "colors") : (Items){(float *)WHITE, 1, 4};
  const Handle *box = options.texture ? value_to_tagged(L, options.texture, &TEXTURE_TYPE) : NULL;
  if (options.texture && !(box && box->object && ((Texture *)box->object)->spec.shape == SHAPE_FLAT))
    raise_argument(L, 2, "option 'texture': %s",
                   box && !box->object ? "it has been released" : "a flat texture expected");
  FloatList points = arg_points(L, 1, MAX_RIBBON_POINTS);
  draw_ribbon(&(Ribbon){points.values,
                        points.count,
                        {widths.values, widths.count},
                        {colors.values, colors.count},
                        box ? box->object : state.setup.texture});
  return 0;
}

void gfx_open_particles(lua_State *L) {
  static const luaL_Reg METHODS[] = {{"set", l_set},     {"emit", l_emit}, {"update", l_update},
                                     {"count", l_count}, {"get", l_get},   {0}};
  library_add(L, "gfx", (luaL_Reg[]){{"new_particles", l_new_particles}, {"ribbon", l_ribbon}, {0}});
  box_define(L, &PARTICLES_TYPE, METHODS);
}
