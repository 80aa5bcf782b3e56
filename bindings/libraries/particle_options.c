#include "libraries/particle_options.h"

#include "assets/model.h"
#include "base/words.h"
#include "libraries/particle_rules.h"
#include "libraries/uniform_values.h"
#include "lua/box.h"
#include "lua/lists.h"
#include "lua/option_table.h"

#include <math.h>

// Each int is a stack index.
typedef struct {
  Emitter emitter;
  bool sort;
  int life, speed, position, area, direction, gravity, size, colors, texture;
  int frames, rotation, spin, scale, mesh, shape, turbulence, floor, soft, step, uniforms;
} Choices;

#define NUMBER_OPTION(name, most)                                                                            \
  { #name, OPTION_NUMBER, offsetof(Choices, emitter.name), NULL, 0, most }

static const Option OPTIONS[] = {
    VALUE_OPTION(Choices, speed),
    VALUE_OPTION(Choices, direction),
    VALUE_OPTION(Choices, size),
    VALUE_OPTION(Choices, area),
    NUMBER_OPTION(spread, 6.2832),
    VALUE_OPTION(Choices, life),
    VALUE_OPTION(Choices, position),
    VALUE_OPTION(Choices, gravity),
    VALUE_OPTION(Choices, colors),
    VALUE_OPTION(Choices, texture),
    {"count", OPTION_INT, offsetof(Choices, emitter.count), NULL, 1, PARTICLES_MAX_COUNT},
    NUMBER_OPTION(rate, 1e9),
    NUMBER_OPTION(drag, 1e6),
    VALUE_OPTION(Choices, frames),
    VALUE_OPTION(Choices, rotation),
    VALUE_OPTION(Choices, spin),
    VALUE_OPTION(Choices, scale),
    NUMBER_OPTION(stretch, 1000),
    NUMBER_OPTION(trail, 1000),
    VALUE_OPTION(Choices, mesh),
    VALUE_OPTION(Choices, shape),
    VALUE_OPTION(Choices, turbulence),
    VALUE_OPTION(Choices, floor),
    NUMBER_OPTION(bounce, 1),
    {"sort", OPTION_BOOLEAN, offsetof(Choices, sort), NULL, 0, 0},
    VALUE_OPTION(Choices, soft),
    VALUE_OPTION(Choices, step),
    VALUE_OPTION(Choices, uniforms),
    {0},
};
// The last two are past those of the options themselves.
enum {
  GAVE_SPEED = 1,
  GAVE_DIRECTION = 2,
  GAVE_SIZE = 4,
  GAVE_AREA = 8,
  GAVE_SPREAD = 16,
  GAVE_SWIRL_SIZE = 1 << 29,
  SOFT_BY_SIZE = 1 << 30
};

static const Emitter DEFAULTS = {.count = 1000,
                                 .dimensions = 2,
                                 .rate = -1,
                                 .life = {2, 2},
                                 .floor = NAN,
                                 .color_stops = 2,
                                 .colors = {{1, 1, 1, 1}, {1, 1, 1, 0}},
                                 .frames = {1, 1},
                                 .scale = {1, 1}};

typedef struct {
  lua_State *L;
  int argument;
  Emitter *emitter;
  unsigned chosen;
  void *parts[PART_COUNT];
} Reader;

static _Noreturn void reject(const Reader *reader, const char *option, const char *expected) {
  raise_argument(reader->L, reader->argument, "option '%s': %s", option, expected);
}

// Returns how many there are, from `fewest` to `most`, or else 0. Only a life has a `least` above 0,
// and it may be infinite.
static int read_floats(const Reader *reader, int index, float *values, int fewest, int most, double least) {
  double numbers[PARTICLES_MAX_STOPS];
  int count = value_to_numbers(reader->L, index, numbers, most);
  for (int i = 0; i < count; i++) {
    bool is_endless = numbers[i] == INFINITY && least > 0;
    if (!(numbers[i] >= least && numbers[i] <= 1e9) && !is_endless) return 0;
    values[i] = is_endless ? ENDLESS_LIFE : (float)numbers[i];
  }
  return count >= fewest ? count : 0;
}

static void read_range(const Reader *reader, int index, const char *option, double least, float range[2]) {
  int count = index ? read_floats(reader, index, range, 1, 2, least) : 2;
  if (count == 0)
    reject(reader, option,
           least > 0    ? "a number above 0, or {min, max}, expected"
           : least == 0 ? "a number from 0 up, or {min, max}, expected"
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

static bool is_false(const Reader *reader, int index) {
  return lua_isboolean(reader->L, index) && !lua_toboolean(reader->L, index);
}

// One number is a width on every axis that the system has.
static void read_area(const Reader *reader, int index) {
  float *area = reader->emitter->area;
  if (!index || lua_type(reader->L, index) != LUA_TNUMBER || !read_floats(reader, index, area, 1, 1, -1e9)) {
    read_vector(reader, index, "area", area);
    return;
  }
  area[1] = area[0];
  area[2] = reader->emitter->dimensions == 3 || reader->emitter->shape != EMIT_FROM_BOX ? area[0] : 0;
}

static void *read_geometry(const Reader *reader, int index, const char *option) {
  const Handle *box = value_to_tagged(reader->L, index, &MESH_TYPE);
  if (!box) box = value_to_tagged(reader->L, index, &MODEL_TYPE);
  if (!box || !box->object)
    reject(reader, option, box ? "it has been released" : "a mesh or a model expected");
  return box->object;
}

static void read_shape(Reader *reader, int index) {
  static const char *const SHAPES[] = {"box", "sphere", "ring", NULL};
  bool is_named = lua_type(reader->L, index) == LUA_TSTRING;
  reader->parts[PART_SHAPE] = is_named ? NULL : read_geometry(reader, index, "shape");
  int shape = is_named ? words_find(SHAPES, lua_tostring(reader->L, index)) : EMIT_FROM_MESH;
  Error error;
  if (shape < 0 && !words_reject(SHAPES, lua_tostring(reader->L, index), "shape", &error))
    reject(reader, "shape", error.message);
  reader->emitter->shape = shape;
  if (is_named) return;
  double least[3], most[3];
  mesh_bounds(geometry_mesh(reader->parts[PART_SHAPE]), least, most);
  if (least[2] != 0 || most[2] != 0) reader->emitter->dimensions = 3;
}

static void read_births(Reader *reader, const Choices *choices) {
  Emitter *emitter = reader->emitter;
  read_range(reader, choices->life, "life", 1e-6, emitter->life);
  if ((emitter->life[0] == ENDLESS_LIFE) != (emitter->life[1] == ENDLESS_LIFE))
    reject(reader, "life", "a range cannot have math.huge at one end only");
  read_range(reader, choices->speed, "speed", -1e9, emitter->speed);
  read_vector(reader, choices->position, "position", emitter->position);
  read_vector(reader, choices->gravity, "gravity", emitter->gravity);
  read_direction(reader, choices->direction);
  if (choices->shape) read_shape(reader, choices->shape);
  read_area(reader, choices->area);
}

static void read_forces(Reader *reader, const Choices *choices) {
  Emitter *emitter = reader->emitter;
  int count =
      choices->turbulence ? read_floats(reader, choices->turbulence, emitter->turbulence, 1, 2, -1e9) : 1;
  if (count == 0 || (count == 2 && !(emitter->turbulence[1] > 0)))
    reject(reader, "turbulence", "a strength, or {strength, size} with a size above 0, expected");
  if (count == 2) reader->chosen |= GAVE_SWIRL_SIZE;
  if (choices->floor && is_false(reader, choices->floor))
    emitter->floor = NAN;
  else if (choices->floor && !read_floats(reader, choices->floor, &emitter->floor, 1, 1, -1e9))
    reject(reader, "floor", "a finite height, or false, expected");
}

static void read_frames(const Reader *reader, int index) {
  enum { MOST = 256 };
  float counts[2];
  bool is_valid = read_floats(reader, index, counts, 2, 2, 0);
  for (int i = 0; i < 2 && is_valid; i++) {
    is_valid = counts[i] >= 1 && counts[i] <= MOST && counts[i] == floorf(counts[i]);
    reader->emitter->frames[i] = (int)counts[i];
  }
  if (!is_valid) reject(reader, "frames", "{columns, rows} expected, each a whole number from 1 to 256");
}

static void read_softness(Reader *reader, int index) {
  reader->emitter->soft = 0;
  reader->chosen &= ~(unsigned)SOFT_BY_SIZE;
  if (lua_isboolean(reader->L, index))
    reader->chosen |= lua_toboolean(reader->L, index) ? SOFT_BY_SIZE : 0;
  else if (!read_floats(reader, index, &reader->emitter->soft, 1, 1, 0))
    reject(reader, "soft", "a distance or a boolean expected");
}

static void read_texture(Reader *reader, int index) {
  reader->parts[PART_TEXTURE] = NULL;
  if (is_false(reader, index)) return;
  const Handle *box = value_to_tagged(reader->L, index, &TEXTURE_TYPE);
  if (!box || !box->object) reject(reader, "texture", box ? "it has been released" : "texture expected");
  if (((Texture *)box->object)->spec.shape != SHAPE_FLAT)
    reject(reader, "texture", "a cube map cannot be drawn");
  reader->parts[PART_TEXTURE] = box->object;
}

static void read_looks(Reader *reader, const Choices *choices) {
  Emitter *emitter = reader->emitter;
  Error error;
  if (choices->colors && !(emitter->color_stops = value_to_colors(reader->L, choices->colors, emitter->colors,
                                                                  PARTICLES_MAX_STOPS, true, &error)))
    reject(reader, "colors", error.message);
  if (choices->size &&
      !(emitter->size_stops = read_floats(reader, choices->size, emitter->sizes, 1, PARTICLES_MAX_STOPS, 0)))
    reject(reader, "size", "a number, or a list of up to 16, none below 0, expected");
  read_range(reader, choices->rotation, "rotation", -1e9, emitter->rotation);
  read_range(reader, choices->spin, "spin", -1e9, emitter->spin);
  read_range(reader, choices->scale, "scale", 0, emitter->scale);
  emitter->sorts = choices->sort;
  if (choices->frames) read_frames(reader, choices->frames);
  if (choices->soft) read_softness(reader, choices->soft);
  if (choices->texture) read_texture(reader, choices->texture);
  if (choices->mesh)
    reader->parts[PART_MESH] =
        is_false(reader, choices->mesh) ? NULL : read_geometry(reader, choices->mesh, "mesh");
}

// Units are pixels in 2D, where y runs down, and are far larger in 3D. Any shape but a box emits outwards.
static void fill_defaults(Emitter *emitter, unsigned chosen) {
  bool flat = emitter->dimensions == 2, is_box = emitter->shape == EMIT_FROM_BOX;
  float unit = flat ? 100 : 1;
  if (!(chosen & GAVE_SPEED)) emitter->speed[0] = emitter->speed[1] = unit;
  if (!(chosen & GAVE_SWIRL_SIZE)) emitter->turbulence[1] = unit;
  if (!(chosen & GAVE_DIRECTION)) emitter->direction[1] = !is_box ? 0 : flat ? -1 : 1;
  if (!(chosen & GAVE_SPREAD)) emitter->spread = is_box ? 2 * (float)M_PI : 0;
  for (int i = 0; i < 3 && !(chosen & GAVE_AREA); i++) emitter->area[i] = is_box ? 0 : unit;
  if (!(chosen & GAVE_SIZE)) {
    emitter->size_stops = 1;
    emitter->sizes[0] = flat ? 8 : 0.05F;
  }
  for (int i = 0; i < emitter->size_stops && chosen & SOFT_BY_SIZE; i++)
    emitter->soft = fmaxf(i ? emitter->soft : 0, emitter->sizes[i] / 2);
}

bool particles_make_3d(Particles *particles, Error *error) {
  Emitter emitter = particles->emitter;
  emitter.dimensions = 3;
  fill_defaults(&emitter, particles->chosen);
  return particles->emitter.dimensions == 3 ||
         particles_configure(particles, &emitter, particles->parts, error);
}

// `rule` is the stack index of the new rule, or 0.
static bool configure(lua_State *L, int system, int argument, int rule, Error *error) {
  Particles *particles = arg_object(L, system, &PARTICLES_TYPE);
  Choices choices = {.emitter = particles->emitter.count ? particles->emitter : DEFAULTS,
                     .sort = particles->emitter.sorts};
  Reader reader = {
      L, argument, &choices.emitter, particles->chosen | arg_options(L, argument, OPTIONS, &choices), {0}};
  memcpy(reader.parts, particles->parts, sizeof reader.parts);
  read_births(&reader, &choices);
  read_forces(&reader, &choices);
  read_looks(&reader, &choices);
  if (choices.step) reader.parts[PART_RULE] = rule ? arg_object(L, rule, &SHADER_TYPE) : NULL;
  if (choices.uniforms && !lua_istable(L, choices.uniforms))
    reject(&reader, "uniforms", "a table of names and values expected");
  if (choices.uniforms && !reader.parts[PART_RULE])
    reject(&reader, "uniforms", "they are for a 'step', and there is none");
  fill_defaults(&choices.emitter, reader.chosen);
  if (!particles_configure(particles, &choices.emitter, reader.parts, error)) return false;
  particles->chosen = reader.chosen;
  if (!choices.uniforms) return true;
  arg_uniforms(L, choices.uniforms, reader.parts[PART_RULE], particles_begin_values(particles));
  particles_end_values(particles);
  return true;
}

// The rule is built first, since that may run finalizers.
void arg_configure_particles(lua_State *L, int system, int argument) {
  luaL_checkstack(L, 3 * COUNT_OF(OPTIONS) + LUA_MINSTACK, NULL);
  int rule = 0;
  if (lua_istable(L, argument) &&
      (lua_pushliteral(L, "step"), lua_rawget(L, argument), lua_toboolean(L, -1))) {
    Choices choices = {0};
    arg_options(L, argument, OPTIONS, &choices);
    push_rule(L, choices.step, choices.uniforms);
    rule = lua_gettop(L);
  }
  Error error;
  if (!WITH_ROOM(L, configure(L, system, argument, rule, &error))) raise_error(L, &error);
}
