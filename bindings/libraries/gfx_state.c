#include "libraries/gfx_textures.h"
#include "libraries/libraries.h"
#include "lua/box.h"
#include "lua/option_table.h"
#include "render/screen.h"
#include "render/shader.h"

#include <math.h>

// Where every setter restores its default.
static bool has_no_arguments(lua_State *L) { return args_given(L) == 0; }

static int l_color(lua_State *L) {
  float color[4] = {1, 1, 1, 1};
  if (!args_plain_floats(L, 1, 3, 4, color)) {
    memcpy(color, (float[]){1, 1, 1, 1}, sizeof color);
    if (!has_no_arguments(L)) arg_color(L, 1, color);
  }
  memcpy(state.color, color, sizeof color);
  return 0;
}

static const Option BLEND_OPTIONS[] = {
    {"src", OPTION_WORD, offsetof(Blend, src), FACTOR_NAMES, 0, 0},
    {"dst", OPTION_WORD, offsetof(Blend, dst), FACTOR_NAMES, 0, 0},
    {"equation", OPTION_WORD, offsetof(Blend, equation), EQUATION_NAMES, 0, 0},
    {"src_alpha", OPTION_WORD, offsetof(Blend, src_alpha), FACTOR_NAMES, 0, 0},
    {"dst_alpha", OPTION_WORD, offsetof(Blend, dst_alpha), FACTOR_NAMES, 0, 0},
    {"equation_alpha", OPTION_WORD, offsetof(Blend, equation_alpha), EQUATION_NAMES, 0, 0},
    {"logic", OPTION_WORD, offsetof(Blend, logic), LOGIC_NAMES, 0, 0},
    {"constant", OPTION_COLOR, offsetof(Blend, constant), NULL, 0, 0},
    {0},
};
enum { GAVE_SRC_ALPHA = 8, GAVE_DST_ALPHA = 16, GAVE_EQUATION_ALPHA = 32, GAVE_LOGIC = 64 };

// As in OpenGL, alpha follows the colour's settings unless it is given its own.
static Blend arg_blend(lua_State *L) {
  Blend blend = {.src = FACTOR_ONE};
  unsigned given = arg_options(L, 1, BLEND_OPTIONS, &blend);
  if ((given & GAVE_LOGIC) && given != GAVE_LOGIC)
    raise_argument(L, 1, "a logic operation replaces blending, so 'logic' must stand alone");
  Error error;
  if (given & GAVE_LOGIC) blend.logic++;
  if (!blend_is_supported(&blend, &error)) raise_argument(L, 1, "%s", error.message);
  if (!(given & GAVE_SRC_ALPHA)) blend.src_alpha = blend.src;
  if (!(given & GAVE_DST_ALPHA)) blend.dst_alpha = blend.dst;
  if (!(given & GAVE_EQUATION_ALPHA)) blend.equation_alpha = blend.equation;
  return blend;
}

static int l_blend(lua_State *L) {
  args_at_most(L, 1);
  if (!lua_istable(L, 1)) {
    state_set_blend(has_no_arguments(L) ? BLEND_ALPHA : arg_word(L, 1, BLEND_NAMES, "blend mode"));
    return 0;
  }
  Blend blend = arg_blend(L);
  Pass *pass = &state_edit()->pass;
  pass->blend_mode = BLEND_CUSTOM;
  pass->pipeline.blend = blend;
  return 0;
}

typedef struct {
  bool write;
  int offset; // a stack index
} DepthOptions;

static const Option DEPTH_OPTIONS[] = {
    {"write", OPTION_BOOLEAN, offsetof(DepthOptions, write), NULL, 0, 0},
    {"offset", OPTION_VALUE, offsetof(DepthOptions, offset), NULL, 0, 0},
    {0},
};

static int l_depth(lua_State *L) {
  args_at_most(L, 2);
  DepthTest test = lua_isnoneornil(L, 1) ? DEPTH_OFF : arg_word(L, 1, DEPTH_NAMES, "depth test");
  DepthOptions options = {.write = true};
  arg_options(L, 2, DEPTH_OPTIONS, &options);
  double offset[2] = {0};
  int count = options.offset ? value_to_numbers(L, options.offset, offset, 2) : 2;
  if (count < 1 || !isfinite((float)offset[0]) || !isfinite((float)offset[1]))
    raise_argument(L, 2, "option 'offset': a finite number, or a list of a factor and units, expected");
  Pipeline *pipeline = &state_edit()->pass.pipeline;
  pipeline->depth_test = test;
  pipeline->depth_write = options.write;
  pipeline->depth_offset[0] = (float)offset[0];
  pipeline->depth_offset[1] = (float)offset[count - 1];
  return 0;
}

static const Option STENCIL_OPTIONS[] = {
    {"back_pass", OPTION_WORD, offsetof(Stencil, back.pass), STENCIL_NAMES, 0, 0},
    {"back_fail", OPTION_WORD, offsetof(Stencil, back.fail), STENCIL_NAMES, 0, 0},
    {"back_depth_fail", OPTION_WORD, offsetof(Stencil, back.depth_fail), STENCIL_NAMES, 0, 0},
    {"test", OPTION_WORD, offsetof(Stencil, test), DEPTH_NAMES, 0, 0},
    {"value", OPTION_INT, offsetof(Stencil, value), NULL, 0, UINT8_MAX},
    {"mask", OPTION_INT, offsetof(Stencil, mask), NULL, 0, UINT8_MAX},
    {"write_mask", OPTION_INT, offsetof(Stencil, kept_bits), NULL, 0, UINT8_MAX},
    {"pass", OPTION_WORD, offsetof(Stencil, front.pass), STENCIL_NAMES, 0, 0},
    {"fail", OPTION_WORD, offsetof(Stencil, front.fail), STENCIL_NAMES, 0, 0},
    {"depth_fail", OPTION_WORD, offsetof(Stencil, front.depth_fail), STENCIL_NAMES, 0, 0},
    {0},
};
enum { GAVE_BACK_PASS = 1, GAVE_BACK_FAIL = 2, GAVE_BACK_DEPTH_FAIL = 4 };

static int l_stencil(lua_State *L) {
  args_at_most(L, 1);
  Stencil stencil = {has_no_arguments(L) ? DEPTH_OFF : DEPTH_ALWAYS, .mask = UINT8_MAX,
                     .kept_bits = UINT8_MAX};
  unsigned given = arg_options(L, 1, STENCIL_OPTIONS, &stencil);
  stencil.kept_bits ^= UINT8_MAX; // the option names the other bits
  if (!(given & GAVE_BACK_PASS)) stencil.back.pass = stencil.front.pass;
  if (!(given & GAVE_BACK_FAIL)) stencil.back.fail = stencil.front.fail;
  if (!(given & GAVE_BACK_DEPTH_FAIL)) stencil.back.depth_fail = stencil.front.depth_fail;
  state_edit()->pass.pipeline.stencil = stencil.test == DEPTH_OFF ? (Stencil){0} : stencil;
  return 0;
}

static int l_color_mask(lua_State *L) {
  args_at_most(L, 4);
  int given = args_given(L);
  unsigned kept = 0;
  for (int i = 0; given > 0 && i < 4; i++) kept |= (unsigned)!arg_boolean(L, given == 1 ? 1 : i + 1) << i;
  state_edit()->pass.pipeline.kept_channels = kept;
  return 0;
}

static int l_cull(lua_State *L) {
  args_at_most(L, 1);
  Cull cull = has_no_arguments(L) ? CULL_OFF : arg_word(L, 1, CULL_NAMES, "face");
  state_edit()->pass.pipeline.cull = cull;
  return 0;
}

static Rect arg_target_area(lua_State *L) {
  args_at_most(L, 4);
  if (has_no_arguments(L)) return texture_rect(state.setup.pass.canvas);
  double area[4];
  arg_area(L, 1, area);
  return state_to_pixels(area[0], area[1], area[2], area[3]);
}

static int l_viewport(lua_State *L) {
  Rect area = arg_target_area(L);
  state_edit()->pass.pipeline.viewport = area;
  return 0;
}

static int l_scissor(lua_State *L) {
  Rect area = arg_target_area(L);
  Pipeline *pipeline = &state_edit()->pass.pipeline;
  pipeline->scissor = area;
  pipeline->has_scissor = !has_no_arguments(L);
  return 0;
}

static int l_texture(lua_State *L) {
  args_at_most(L, 1);
  Texture *texture = lua_isnoneornil(L, 1) ? NULL : arg_flat_texture(L, 1);
  Setup *setup = state_edit();
  OBJECT_ASSIGN(setup->texture, texture);
  return 0;
}

static int l_shader(lua_State *L) {
  args_at_most(L, 1);
  Shader *shader = arg_object_or_null(L, 1, &SHADER_TYPE);
  if (shader && shader->compiled.is_compute)
    raise_argument(L, 1, "a compute shader cannot draw; dispatch it instead");
  Pass *pass = &state_edit()->pass;
  OBJECT_ASSIGN(pass->shader, shader);
  return 0;
}

static Texture *arg_canvas(lua_State *L, int index) {
  Texture *canvas = arg_object(L, index, &TEXTURE_TYPE);
  if (canvas->spec.is_canvas && canvas->spec.shape != SHAPE_FLAT)
    raise_argument(L, index,
                   "one layer of %s is drawn into at a time, and alone, as in gfx.canvas(volume, 0)",
                   SHAPE_NOUNS[canvas->spec.shape]);
  if (!canvas->spec.is_canvas)
    raise_argument(L, index, "this is a plain texture; gfx.new_canvas makes one to draw into");
  return canvas;
}

static void check_further_output(lua_State *L, int index) {
  const TextureSpec *first = &arg_canvas(L, 1)->spec, *spec = &arg_canvas(L, index)->spec;
  if (spec->width != first->width || spec->height != first->height || spec->samples != first->samples)
    raise_argument(L, index,
                   "outputs must match, but this is %dx%d with %d samples and the first %dx%d with %d",
                   spec->width, spec->height, spec->samples, first->width, first->height, first->samples);
  for (int earlier = 1; earlier < index; earlier++)
    if (arg_canvas(L, earlier) == arg_canvas(L, index))
      raise_argument(L, index, "this canvas is output %d already", earlier);
}

static int l_canvas(lua_State *L) {
  int count = args_at_most(L, TARGET_MAX_OUTPUTS);
  Texture *first = arg_object_or_null(L, 1, &TEXTURE_TYPE);
  if (count == 2 && first && first->spec.is_canvas && first->spec.shape != SHAPE_FLAT) {
    int layer = arg_layer(L, 2, first);
    state_set_canvas(first);
    state_edit()->pass.layer = layer;
    return 0;
  }
  for (int i = 2; i <= count; i++) check_further_output(L, i);
  state_set_canvas(has_no_arguments(L) ? screen_canvas() : arg_canvas(L, 1));
  for (int i = 2; i <= count; i++) state_add_canvas(arg_canvas(L, i));
  return 0;
}

static float arg_thickness(lua_State *L) {
  args_at_most(L, 1);
  return has_no_arguments(L) ? 1 : (float)arg_between(L, 1, 0, ARG_MAX_COORDINATE);
}

static int l_line_width(lua_State *L) {
  float width = arg_thickness(L);
  state_edit()->line_width = width;
  return 0;
}

static int l_point_size(lua_State *L) {
  float size = arg_thickness(L);
  state_edit()->point_size = size;
  return 0;
}

static int l_outline(lua_State *L) {
  args_at_most(L, 1);
  bool on = !has_no_arguments(L) && arg_boolean(L, 1);
  state_edit()->outline = on;
  return 0;
}

typedef struct {
  float direction[3], color[4], ambient[4];
} LightOptions;

static const Option LIGHT_OPTIONS[] = {
    {"direction", OPTION_VEC3, offsetof(LightOptions, direction), NULL, 0, 0},
    {"color", OPTION_COLOR, offsetof(LightOptions, color), NULL, 0, 0},
    {"ambient", OPTION_COLOR, offsetof(LightOptions, ambient), NULL, 0, 0},
    {0},
};
enum { GAVE_DIRECTION = 1, GAVE_COLOR = 2, GAVE_AMBIENT = 4 };

static void read_light(lua_State *L, Light *light) {
  LightOptions options = {0};
  unsigned given = arg_options(L, 1, LIGHT_OPTIONS, &options);
  if (given & GAVE_COLOR) memcpy(light->color, options.color, sizeof light->color);
  if (given & GAVE_AMBIENT) memcpy(light->ambient, options.ambient, sizeof light->ambient);
  if (!(given & GAVE_DIRECTION)) return;
  float length = hypotf(hypotf(options.direction[0], options.direction[1]), options.direction[2]);
  if (!isnormal(length)) raise_argument(L, 1, "option 'direction': it must be finite and not zero");
  light->kind = LIGHT_IN_WORLD;
  for (int i = 0; i < 3; i++) light->direction[i] = options.direction[i] / length;
}

static int l_light(lua_State *L) {
  args_at_most(L, 1);
  Light light = DEFAULT_LIGHT;
  if (!lua_isboolean(L, 1))
    read_light(L, &light);
  else if (!lua_toboolean(L, 1))
    light.kind = LIGHT_OFF;
  state_edit()->pass.light = light;
  return 0;
}

void gfx_open_state(lua_State *L) {
  static const luaL_Reg FUNCTIONS[] = {{"color", l_color},           {"blend", l_blend},
                                       {"depth", l_depth},           {"cull", l_cull},
                                       {"viewport", l_viewport},     {"scissor", l_scissor},
                                       {"texture", l_texture},       {"shader", l_shader},
                                       {"canvas", l_canvas},         {"line_width", l_line_width},
                                       {"point_size", l_point_size}, {"outline", l_outline},
                                       {"stencil", l_stencil},       {"color_mask", l_color_mask},
                                       {"light", l_light},           {0}};
  library_add(L, "gfx", FUNCTIONS);
}
