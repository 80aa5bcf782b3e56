#include "base/hash.h"
#include "base/root.h"
#include "draw/particles.h"
#include "libraries/libraries.h"
#include "lua/box.h"
#include "lua/option_table.h"
#include "session/app.h"
#include "session/run.h"

#include <math.h>

// Each int that is not the count is a stack index.
typedef struct {
  Emitter emitter;
  int life, speed, position, area, direction, gravity, size, colors, texture;
} Choices;

#define VALUE_OPTION(name)                                                                                   \
  { #name, OPTION_VALUE, offsetof(Choices, name), NULL, 0, 0 }

static const Option OPTIONS[] = {
    VALUE_OPTION(speed),
    VALUE_OPTION(direction),
    VALUE_OPTION(size),
    VALUE_OPTION(life),
    VALUE_OPTION(position),
    VALUE_OPTION(area),
    VALUE_OPTION(gravity),
    VALUE_OPTION(colors),
    VALUE_OPTION(texture),
    {"count", OPTION_INT, offsetof(Choices, emitter.count), NULL, 1, PARTICLES_MAX_COUNT},
    {"rate", OPTION_NUMBER, offsetof(Choices, emitter.rate), NULL, 0, 1e9},
    {"spread", OPTION_NUMBER, offsetof(Choices, emitter.spread), NULL, 0, 6.2832},
    {"drag", OPTION_NUMBER, offsetof(Choices, emitter.drag), NULL, 0, 1e6},
    {0},
};
enum { GAVE_SPEED = 1, GAVE_DIRECTION = 2, GAVE_SIZE = 4 };

static const Emitter DEFAULTS = {.count = 1000,
                                 .dimensions = 2,
                                 .rate = -1,
                                 .life = {2, 2},
                                 .spread = 2 * (float)M_PI,
                                 .color_stops = 2,
                                 .colors = {{1, 1, 1, 1}, {1, 1, 1, 0}}};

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

typedef struct {
  lua_State *L;
  int argument;
  Emitter *emitter;
} Reader;

static _Noreturn void reject(const Reader *reader, const char *option, const char *expected) {
  raise_argument(reader->L, reader->argument, "option '%s': %s", option, expected);
}

// Returns how many there are, from `fewest` to `most`, or else 0.
static int read_floats(const Reader *reader, int index, float *values, int fewest, int most, double least) {
  double numbers[PARTICLES_MAX_STOPS];
  int count = value_to_numbers(reader->L, index, numbers, most);
  for (int i = 0; i < count; i++) {
    if (!(numbers[i] >= least && numbers[i] <= 1e9)) return 0;
    values[i] = (float)numbers[i];
  }
  return count >= fewest ? count : 0;
}

static void read_range(const Reader *reader, int index, const char *option, double least, float range[2]) {
  int count = index ? read_floats(reader, index, range, 1, 2, least) : 2;
  if (count == 0)
    reject(reader, option,
           least > 0 ? "a number above 0, or {min, max}, expected"
                     : "a finite number or {min, max} expected");
  if (count == 1) range[1] = range[0];
}

static void read_vector(const Reader *reader, int index, const char *option, float vector[3]) {
  if (!index) return;
  vector[2] = 0;
  int count = read_floats(reader, index, vector, 2, 3, -1e9);
  if (count == 0) reject(reader, option, "a vector, or a list of two or three finite numbers, expected");
  if (count == 3) reader->emitter->dimensions = 3;
}

static void read_direction(const Reader *reader, int index) {
  float *direction = reader->emitter->direction;
  if (!index) return;
  if (lua_type(reader->L, index) == LUA_TNUMBER) {
    double angle = lua_tonumber(reader->L, index);
    memcpy(direction, (float[]){(float)cos(angle), (float)sin(angle), 0}, 3 * sizeof *direction);
  } else {
    read_vector(reader, index, "direction", direction);
  }
  float length = hypotf(hypotf(direction[0], direction[1]), direction[2]);
  if (!isnormal(length)) reject(reader, "direction", "it must be finite and not zero");
  for (int i = 0; i < 3; i++) direction[i] /= length;
}

static void read_colors(const Reader *reader, int index) {
  lua_State *L = reader->L;
  Emitter *emitter = reader->emitter;
  Error error;
  emitter->color_stops = 1;
  if (value_to_color(L, index, emitter->colors[0], &error)) return;
  size_t count = lua_istable(L, index) ? lua_rawlen(L, index) : 0;
  if (count == 0) reject(reader, "colors", error.message);
  if (count > PARTICLES_MAX_STOPS) reject(reader, "colors", "a list may hold at most 16 colours");
  emitter->color_stops = (int)count;
  for (int i = 0; i < (int)count; i++) {
    lua_rawgeti(L, index, i + 1);
    if (!value_to_color(L, lua_gettop(L), emitter->colors[i], &error))
      reject(reader, "colors", error.message);
    lua_pop(L, 1);
  }
}

// Units are pixels in 2D, where y runs down, and are far larger in 3D.
static void fill_scaled_defaults(Emitter *emitter, unsigned chosen) {
  bool flat = emitter->dimensions == 2;
  if (!(chosen & GAVE_SPEED)) emitter->speed[0] = emitter->speed[1] = flat ? 100 : 1;
  if (!(chosen & GAVE_DIRECTION)) emitter->direction[1] = flat ? -1 : 1;
  if (chosen & GAVE_SIZE) return;
  emitter->size_stops = 1;
  emitter->sizes[0] = flat ? 8 : 0.05F;
}

static bool configure(lua_State *L, int argument, Particles *particles, const Emitter *current,
                      Error *error) {
  Choices choices = {.emitter = *current};
  Emitter *emitter = &choices.emitter;
  unsigned chosen = particles->chosen | arg_options(L, argument, OPTIONS, &choices);
  Reader reader = {L, argument, emitter};
  read_range(&reader, choices.life, "life", 1e-6, emitter->life);
  read_range(&reader, choices.speed, "speed", -1e9, emitter->speed);
  read_vector(&reader, choices.position, "position", emitter->position);
  read_vector(&reader, choices.area, "area", emitter->area);
  read_vector(&reader, choices.gravity, "gravity", emitter->gravity);
  read_direction(&reader, choices.direction);
  if (choices.colors) read_colors(&reader, choices.colors);
  if (choices.size)
    emitter->size_stops = read_floats(&reader, choices.size, emitter->sizes, 1, PARTICLES_MAX_STOPS, 0);
  if (choices.size && !emitter->size_stops)
    reject(&reader, "size", "a number, or a list of up to 16, none below 0, expected");
  const Handle *box = choices.texture ? value_to_tagged(L, choices.texture, &TEXTURE_TYPE) : NULL;
  if (choices.texture && !(box && box->object))
    reject(&reader, "texture", box ? "it has been released" : "texture expected");
  if (box && ((Texture *)box->object)->spec.shape != SHAPE_FLAT)
    reject(&reader, "texture", "a cube map cannot be drawn");
  fill_scaled_defaults(emitter, chosen);
  if (!particles_configure(particles, emitter, box ? box->object : particles->texture, error)) return false;
  particles->chosen = chosen;
  return true;
}

static int l_new_particles(lua_State *L) {
  args_at_most(L, 1);
  lua_settop(L, 1);
  Handle *box = box_push(L, &PARTICLES_TYPE);
  box->object = particles_new(next_seed());
  Error error;
  if (!WITH_ROOM(L, configure(L, 1, box->object, &DEFAULTS, &error))) raise_error(L, &error);
  lua_settop(L, 2);
  return box_finish(L, box, NULL);
}

static Particles *arg_particles(lua_State *L, int most) {
  args_at_most(L, most);
  return arg_object(L, 1, &PARTICLES_TYPE);
}

static bool reconfigure(lua_State *L, Error *error) {
  Particles *particles = arg_object(L, 1, &PARTICLES_TYPE);
  if (!lua_istable(L, 2)) raise_type(L, 2, "options table");
  return configure(L, 2, particles, &particles->emitter, error);
}

static int l_set(lua_State *L) {
  args_at_most(L, 2);
  Error error;
  if (!WITH_ROOM(L, reconfigure(L, &error))) raise_error(L, &error);
  return 0;
}

static int l_emit(lua_State *L) {
  Particles *particles = arg_particles(L, 2);
  particles_emit(particles, arg_int(L, 2, 0, 1000000000));
  return 0;
}

static int l_update(lua_State *L) {
  Particles *particles = arg_particles(L, 2);
  particles_update(particles, arg_between(L, 2, 0, 1000000));
  return 0;
}

static int l_count(lua_State *L) {
  lua_pushinteger(L, (lua_Integer)arg_particles(L, 1)->places.count);
  return 1;
}

void gfx_open_particles(lua_State *L) {
  library_add(L, "gfx", (luaL_Reg[]){{"new_particles", l_new_particles}, {0}});
  box_define(L, &PARTICLES_TYPE,
             (luaL_Reg[]){{"set", l_set}, {"emit", l_emit}, {"update", l_update}, {"count", l_count}, {0}});
}
