// Materials, lights, environments and shadows.
#include "base/color.h"
#include "host/random.h"
#include "libraries/libraries.h"
#include "lua/box.h"
#include "lua/option_table.h"
#include "scene/shadows.h"
#include "scene/sky.h"

#define OPTION(Options, name, type, least, most)                                                             \
  { #name, type, offsetof(Options, name), NULL, least, most }

// A colour that goes past 1 is that many times as bright as its hue.
static void to_light(const float color[4], float intensity, float light[3]) {
  float gain = fmaxf(fmaxf(color[0], color[1]), fmaxf(color[2], 1));
  for (int i = 0; i < 3; i++) light[i] = fmaxf(color_to_linear(color[i] / gain) * gain * intensity, 0);
}

// The last four are stack indices.
typedef struct {
  float metallic, roughness, emissive[4];
  int metallic_roughness_map, normal_map, occlusion_map, emissive_map;
} MaterialOptions;

static Texture *read_map(lua_State *L, int index, const char *option) {
  const Handle *box = index ? value_to_tagged(L, index, &TEXTURE_TYPE) : NULL;
  Texture *texture = box ? box->object : NULL;
  if (index && !(texture && texture->spec.shape == SHAPE_FLAT))
    raise_argument(L, 1, "option '%s': %s", option,
                   box && !texture ? "it has been released"
                                   : "a flat texture expected, as from gfx.load_texture");
  return texture;
}

static int l_material(lua_State *L) {
  enum { GAVE_METALLIC = 1, GAVE_ROUGHNESS = 2, GAVE_EMISSIVE = 4, FIRST_MAP = 3 };
  static const Option OPTIONS[] = {OPTION(MaterialOptions, metallic, OPTION_NUMBER, 0, 1),
                                   OPTION(MaterialOptions, roughness, OPTION_NUMBER, 0, 1),
                                   OPTION(MaterialOptions, emissive, OPTION_COLOR, 0, 0),
                                   VALUE_OPTION(MaterialOptions, metallic_roughness_map),
                                   VALUE_OPTION(MaterialOptions, normal_map),
                                   VALUE_OPTION(MaterialOptions, occlusion_map),
                                   VALUE_OPTION(MaterialOptions, emissive_map),
                                   {0}};
  args_at_most(L, 1);
  lua_settop(L, 1);
  Material material = {.spec = material_default()};
  MaterialOptions options = {.roughness = material.spec.roughness};
  unsigned given = arg_options(L, 1, OPTIONS, &options);
  int maps[] = {options.metallic_roughness_map, options.normal_map, options.occlusion_map,
                options.emissive_map};
  for (size_t i = 0; i < COUNT_OF(maps); i++)
    material.maps[MAP_METAL_ROUGH + i] = read_map(L, maps[i], OPTIONS[FIRST_MAP + i].name);
  // A factor that is left out leaves its map as it is.
  material.spec.metallic = maps[0] && !(given & GAVE_METALLIC) ? 1 : options.metallic;
  material.spec.roughness = maps[0] && !(given & GAVE_ROUGHNESS) ? 1 : options.roughness;
  to_light(options.emissive_map && !(given & GAVE_EMISSIVE) ? (float[]){1, 1, 1, 1} : options.emissive, 1,
           material.spec.emissive);
  Scenery *scenery = state_edit_scenery();
  material_retain(&material);
  material_drop(&scenery->material);
  scenery->material = material;
  scenery->has_material = !lua_isnil(L, 1);
  return 0;
}

typedef struct {
  float direction[3], position[3], color[4], intensity, range;
  int cone;
} LampOptions;

// Of a cone, before it starts to fade.
static const float SHARP_SHARE = 0.8F;

static void read_cone(lua_State *L, int index, int number, float cone[2]) {
  double angles[2];
  int count = value_to_numbers(L, index, angles, 2);
  if (count == 1) angles[1] = angles[0], angles[0] *= SHARP_SHARE;
  if (count < 1 || !(angles[0] >= 0 && angles[0] <= angles[1] && angles[1] > 0 && angles[1] <= M_PI))
    raise_argument(L, 1,
                   "light %d: 'cone' must be an angle above 0 and up to pi, in radians, or {inner, outer}",
                   number);
  for (int i = 0; i < 2; i++) cone[i] = (float)angles[i];
}

// The light's table takes the list's place as the first argument, so that an error names that.
static PunctualLight read_light(lua_State *L, int number) {
  enum { GAVE_DIRECTION = 1, GAVE_POSITION = 2, GAVE_RANGE = 16 };
  static const Option OPTIONS[] = {OPTION(LampOptions, direction, OPTION_VEC3, 0, 0),
                                   OPTION(LampOptions, position, OPTION_VEC3, 0, 0),
                                   OPTION(LampOptions, color, OPTION_COLOR, 0, 0),
                                   OPTION(LampOptions, intensity, OPTION_NUMBER, 0, 1e18),
                                   OPTION(LampOptions, range, OPTION_NUMBER, 1e-9, 1e18),
                                   VALUE_OPTION(LampOptions, cone),
                                   {0}};
  if (!lua_istable(L, 1))
    raise_argument(L, 1, "light %d: table expected, got %s", number, value_type_name(L, 1));
  LampOptions options = {.color = {1, 1, 1, 1}, .intensity = 1};
  unsigned given = arg_options(L, 1, OPTIONS, &options);
  PunctualLight light = {(given & GAVE_POSITION) != 0, .range = options.range};
  if (!(given & (GAVE_DIRECTION | GAVE_POSITION)))
    raise_argument(L, 1, "light %d needs a direction or a position", number);
  if (!light.has_position && (options.cone || given & GAVE_RANGE))
    raise_argument(L, 1, "light %d needs a position, for its cone or range", number);
  if (options.cone || given & GAVE_DIRECTION) {
    Float4 way = given & GAVE_DIRECTION
                     ? (Float4){options.direction[0], options.direction[1], options.direction[2]}
                     : -(Float4){options.position[0], options.position[1], options.position[2]};
    if (!isnormal(float4_length(way)))
      raise_argument(L, 1, "light %d needs a direction that is finite and not zero", number);
    for (int i = 0; i < 3; i++) light.direction[i] = way[i] / float4_length(way);
  }
  if (options.cone)
    read_cone(L, options.cone, number, light.cone);
  else if (light.has_position && given & GAVE_DIRECTION)
    light.cone[0] = SHARP_SHARE * (light.cone[1] = (float)M_PI / 4);
  memcpy(light.position, options.position, sizeof light.position);
  if (!isfinite(light.position[0] + light.position[1] + light.position[2]))
    raise_argument(L, 1, "light %d needs a finite position", number);
  to_light(options.color, options.intensity, light.color);
  return light;
}

static int l_lights(lua_State *L) {
  args_at_most(L, 1);
  lua_settop(L, 1);
  bool is_given = !lua_isnil(L, 1);
  if (is_given && !lua_istable(L, 1)) raise_type(L, 1, "list of lights");
  Lights lights = {0};
  size_t count = is_given ? lua_rawlen(L, 1) : 0;
  if (count > MAX_LIGHTS)
    raise_argument(L, 1, "there are %zu lights, and the limit is %d", count, MAX_LIGHTS);
  lua_pushvalue(L, 1);
  lua_pushnil(L);
  if (is_given && !count && lua_next(L, 1))
    raise_argument(L, 1, "a list of lights expected: put braces round this one");
  for (; lights.count < count; lights.count++) {
    lua_settop(L, 2);
    lua_rawgeti(L, 2, lights.count + 1);
    lua_replace(L, 1);
    lights.each[lights.count] = read_light(L, (int)lights.count + 1);
  }
  Scenery *scenery = state_edit_scenery();
  scenery->lights = lights;
  scenery->has_lights = is_given;
  return 0;
}

typedef struct {
  float intensity;
  bool sky;
} EnvironmentOptions;

static int l_environment(lua_State *L) {
  static const Option OPTIONS[] = {OPTION(EnvironmentOptions, intensity, OPTION_NUMBER, 0, 1e9),
                                   OPTION(EnvironmentOptions, sky, OPTION_BOOLEAN, 0, 0),
                                   {0}};
  int at = args_at_most(L, 2) == 1 && lua_istable(L, 1) ? 1 : 2;
  lua_settop(L, 2);
  EnvironmentOptions options = {.intensity = 1};
  arg_options(L, at, OPTIONS, &options);
  Texture *cubemap = at == 2 ? arg_object_or_null(L, 1, &TEXTURE_TYPE) : NULL;
  if (cubemap && cubemap->spec.shape != SHAPE_CUBE)
    raise_argument(L, 1, "a cube map expected: load a panorama with gfx.load_cubemap");
  Scenery *scenery = state_edit_scenery();
  OBJECT_ASSIGN(scenery->environment, cubemap);
  scenery->intensity = options.intensity;
  scenery->has_environment = true;
  if (options.sky) sky_show();
  return 0;
}

static void draw_scene(lua_State *L, bool (*begin)(Error *error)) {
  Error error;
  gfx_guard_state(L);
  if (!begin(&error)) raise_error(L, &error);
  int depth = state_depth();
  lua_pushvalue(L, 1);
  lua_call(L, 0, 0);
  if (state_depth() < depth)
    raise_message(L, "the function of gfx.shadows has a gfx.pop with no gfx.push to match");
  lua_settop(L, 1);
}

// One inside another is part of the outer one's scene.
static int l_shadows(lua_State *L) {
  args_at_most(L, 1);
  if (!lua_isfunction(L, 1)) raise_type(L, 1, "function");
  if (state.setup.shadowed.canvas) {
    draw_scene(L, state_push);
    return 0;
  }
  RandomState mark = random_mark();
  draw_scene(L, shadows_begin_gathering);
  random_go_back(mark);
  draw_scene(L, shadows_begin_shading);
  return 0;
}

void gfx_open_lighting(lua_State *L) {
  library_add(L, "gfx",
              (luaL_Reg[]){{"material", l_material},
                           {"lights", l_lights},
                           {"environment", l_environment},
                           {"shadows", l_shadows},
                           {0}});
}
