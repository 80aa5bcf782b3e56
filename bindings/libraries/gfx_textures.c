#include "libraries/gfx_textures.h"

#include "assets/cubemap.h"
#include "assets/load.h"
#include "assets/streams.h"
#include "base/log.h"
#include "base/path.h"
#include "gpu/device.h"
#include "gpu/target.h"
#include "host/sources.h"
#include "libraries/libraries.h"
#include "lua/box.h"
#include "lua/lists.h"
#include "lua/option_table.h"
#include "os/originals.h"
#include "outside/stream.h"
#include "outside/world.h"
#include "render/frame.h"
#include "render/observer.h"
#include "render/pixels.h"
#include "render/screen.h"
#include "session/app.h"
#include "session/display.h"

#include <math.h>
#include <string.h>

typedef struct {
  TextureSpec spec;
  int pixels; // a stack index
  float scale;
  bool flip, depth, is_array, is_cube, loop, sound;
} TextureChoices;

#define SAMPLING_OPTIONS                                                                                     \
  {"filter", OPTION_WORD, offsetof(TextureChoices, spec.filter), FILTER_NAMES, 0, 0},                        \
      {"wrap", OPTION_WORD, offsetof(TextureChoices, spec.wrap), WRAP_NAMES, 0, 0},                          \
      {"mipmaps", OPTION_BOOLEAN, offsetof(TextureChoices, spec.mipmaps), NULL, 0, 0}, {                     \
    "srgb", OPTION_BOOLEAN, offsetof(TextureChoices, spec.srgb), NULL, 0, 0                                  \
  }

static const Option LOAD_OPTIONS[] = {
    SAMPLING_OPTIONS,
    {"flip", OPTION_BOOLEAN, offsetof(TextureChoices, flip), NULL, 0, 0},
    {0},
};

static const Option VIDEO_OPTIONS[] = {
    SAMPLING_OPTIONS,
    {"flip", OPTION_BOOLEAN, offsetof(TextureChoices, flip), NULL, 0, 0},
    {"loop", OPTION_BOOLEAN, offsetof(TextureChoices, loop), NULL, 0, 0},
    {"sound", OPTION_BOOLEAN, offsetof(TextureChoices, sound), NULL, 0, 0},
    {0},
};

static const Option TEXTURE_OPTIONS[] = {
    SAMPLING_OPTIONS,
    {"format", OPTION_WORD, offsetof(TextureChoices, spec.format), FORMAT_NAMES, 0, 0},
    {"pixels", OPTION_VALUE, offsetof(TextureChoices, pixels), NULL, 0, 0},
    {0},
};

static const Option CANVAS_OPTIONS[] = {
    SAMPLING_OPTIONS,
    {"format", OPTION_WORD, offsetof(TextureChoices, spec.format), FORMAT_NAMES, 0, 0},
    {"pixels", OPTION_VALUE, offsetof(TextureChoices, pixels), NULL, 0, 0},
    {"depth", OPTION_BOOLEAN, offsetof(TextureChoices, depth), NULL, 0, 0},
    {"samples", OPTION_INT, offsetof(TextureChoices, spec.samples), NULL, 0, 64},
    {"scale", OPTION_NUMBER, offsetof(TextureChoices, scale), NULL, 0.0001, 16},
    {0},
};

static const Option VOLUME_OPTIONS[] = {
    SAMPLING_OPTIONS,
    {"format", OPTION_WORD, offsetof(TextureChoices, spec.format), FORMAT_NAMES, 0, 0},
    {"pixels", OPTION_VALUE, offsetof(TextureChoices, pixels), NULL, 0, 0},
    {"array", OPTION_BOOLEAN, offsetof(TextureChoices, is_array), NULL, 0, 0},
    {"cube", OPTION_BOOLEAN, offsetof(TextureChoices, is_cube), NULL, 0, 0},
    {0},
};

static const Option CUBEMAP_OPTIONS[] = {
    {"filter", OPTION_WORD, offsetof(TextureOptions, filter), FILTER_NAMES, 0, 0},
    {"mipmaps", OPTION_BOOLEAN, offsetof(TextureOptions, mipmaps), NULL, 0, 0},
    {"srgb", OPTION_BOOLEAN, offsetof(TextureOptions, srgb), NULL, 0, 0},
    {0},
};

Texture *arg_flat_texture(lua_State *L, int index) {
  Texture *texture = arg_object(L, index, &TEXTURE_TYPE);
  static const char *const SAMPLERS[] = {
      [SHAPE_CUBE] = "samplerCube", [SHAPE_VOLUME] = "sampler3D", [SHAPE_ARRAY] = "sampler2DArray"};
  TextureShape shape = texture->spec.shape;
  if (shape != SHAPE_FLAT)
    raise_argument(L, index, "this is %s, which only a shader's %s can read", SHAPE_NOUNS[shape],
                   SAMPLERS[shape]);
  return texture;
}

int arg_layer(lua_State *L, int index, const Texture *texture) {
  return arg_int(L, index, 0, (int)texture_layers(&texture->spec) - 1);
}

// A cube map from files has no pixels that a script may change or read.
static Texture *arg_own_texture(lua_State *L) {
  Texture *texture = arg_object(L, 1, &TEXTURE_TYPE);
  return texture->spec.is_canvas ? texture : arg_flat_texture(L, 1);
}

// The paths are left on the stack, which keeps them alive.
static void arg_face_paths(lua_State *L, const char *paths[CUBE_FACES]) {
  if (lua_rawlen(L, 1) != CUBE_FACES)
    raise_argument(L, 1, "six paths expected (+x, -x, +y, -y, +z, -z), got %zu", (size_t)lua_rawlen(L, 1));
  for (int face = 0; face < CUBE_FACES; face++) {
    Error error;
    lua_rawgeti(L, 1, face + 1);
    if (!value_to_string(L, -1, &error)) raise_argument(L, 1, "path %d: %s", face + 1, error.message);
    paths[face] = arg_path(L, lua_gettop(L));
  }
}

static int l_load_cubemap(lua_State *L) {
  args_at_most(L, 2);
  lua_settop(L, 2);
  const char *paths[CUBE_FACES] = {0};
  if (lua_istable(L, 1))
    arg_face_paths(L, paths);
  else
    paths[0] = arg_path(L, 1);
  TextureOptions options = {0};
  arg_options(L, 2, CUBEMAP_OPTIONS, &options);
  Error error;
  Handle *box = box_push(L, &TEXTURE_TYPE);
  BOX_LOAD(L, box, load_cubemap(paths, options, &error));
  return box_finish_asset(L, box, &error);
}

static TextureOptions load_options(const TextureChoices *choices) {
  const TextureSpec *spec = &choices->spec;
  return (TextureOptions){spec->filter, spec->wrap, spec->mipmaps, spec->srgb, choices->flip};
}

static int l_load_texture(lua_State *L) {
  args_at_most(L, 2);
  const char *path = arg_path(L, 1);
  TextureChoices choices = {0};
  arg_options(L, 2, LOAD_OPTIONS, &choices);
  Error error;
  Handle *box = box_push(L, &TEXTURE_TYPE);
  BOX_LOAD(L, box, load_texture(path, load_options(&choices), &error));
  return box_finish_asset(L, box, &error);
}

static int l_load_video(lua_State *L) {
  args_at_most(L, 2);
  const char *path = arg_path(L, 1);
  TextureChoices choices = {.loop = true};
  arg_options(L, 2, VIDEO_OPTIONS, &choices);
  Error error;
  Handle *box = box_push(L, &TEXTURE_TYPE);
  BOX_LOAD(L, box,
           load_video(path, load_options(&choices), (VideoOptions){!choices.loop, choices.sound}, &error));
  if (!frame_is_top_level()) stream_play(box->object);
  return box_finish_asset(L, box, &error);
}

static int l_camera(lua_State *L) {
  args_at_most(L, 1);
  const char *name = lua_isnoneornil(L, 1) ? "" : arg_string(L, 1);
  Error error;
  Handle *box = box_push(L, &TEXTURE_TYPE);
  BOX_LOAD(L, box, load_camera(name, (TextureOptions){0}, &error));
  return box_finish_asset(L, box, &error);
}

static int l_duration(lua_State *L) {
  args_at_most(L, 1);
  const Texture *texture = arg_object(L, 1, &TEXTURE_TYPE);
  double seconds = 0;
  object_note_read(texture);
  if (!stream_shows_sound(texture)) stream_fact(texture, STREAM_DURATION, &seconds);
  lua_pushnumber(L, seconds);
  return 1;
}

typedef struct {
  const void *data;
  PixelLayout layout;
} Pixels;

// How many pixels a script gives, and how a message puts that.
typedef struct {
  size_t count;
  char text[40];
} Extent;

static Extent extent_of(Rect area, size_t layers) {
  Extent extent = {.count = (size_t)area.width * (size_t)area.height * layers};
  snprintf(extent.text, sizeof extent.text, layers > 1 ? "%dx%dx%zu" : "%dx%d", area.width, area.height,
           layers);
  return extent;
}

// Lua cannot pack half floats, so a string for such a format may hold whole ones.
static Pixels read_packed(lua_State *L, int index, PixelLayout layout, const Extent *extent) {
  size_t size, count = extent->count;
  const char *bytes = lua_tolstring(L, index, &size);
  if (layout.type == CHANNEL_HALF && size != count * layout_pixel_bytes(layout)) layout.type = CHANNEL_FLOAT;
  if (size != count * layout_pixel_bytes(layout))
    raise_message(L, "pixels: %s with %zu bytes each need a string of %zu bytes, not %zu", extent->text,
                  layout_pixel_bytes(layout), count * layout_pixel_bytes(layout), size);
  return (Pixels){bytes, layout};
}

static Pixels read_pixels(lua_State *L, int index, Format format, Extent extent) {
  PixelLayout layout = format_layout(format);
  if (lua_type(L, index) == LUA_TSTRING) return read_packed(L, index, layout, &extent);
  if (!lua_istable(L, index))
    raise_message(L, "pixels: list or string expected, got %s", value_type_name(L, index));
  FloatList list;
  Error error;
  if (!value_to_floats(L, index, &list, &error)) raise_message(L, "pixels: %s", error.message);
  size_t given = list.count * (size_t)list.width, needed = extent.count * (size_t)layout.channels;
  if (given != needed)
    raise_message(L, "pixels: %s in '%s' need %zu channel values, not %zu", extent.text, FORMAT_NAMES[format],
                  needed, given);
  NOTIFY(listing_pixels, (list.values, given, format));
  return (Pixels){list.values, {layout.channels, CHANNEL_FLOAT}};
}

static void arg_size(lua_State *L, TextureSpec *spec) {
  spec->width = arg_int(L, 1, 1, gpu_limits()->max_texture_size);
  spec->height = arg_int(L, 2, 1, gpu_limits()->max_texture_size);
}

static Texture *named_by_line(Texture *texture) {
  Error place = {0};
  log_locate(&place);
  if (!place.file[0]) return texture_named(texture, "made by eval");
  return texture_named(texture, "%s:%d", path_name(place.file), place.line);
}

static Texture *make_texture(lua_State *L, const TextureChoices *choices, Error *error) {
  const TextureSpec *spec = &choices->spec;
  Pixels pixels = {0};
  if (choices->pixels)
    pixels = read_pixels(L, choices->pixels, spec->format,
                         extent_of((Rect){0, 0, spec->width, spec->height}, texture_layers(spec)));
  return named_by_line(pixels_new_texture(spec, pixels.data, pixels.layout, error));
}

static int push_texture(lua_State *L, const TextureChoices *choices) {
  Handle *box = box_push(L, &TEXTURE_TYPE);
  Error error;
  BOX_MAKE(L, box, make_texture(L, choices, &error));
  return box_finish(L, box, &error);
}

static int l_new_texture(lua_State *L) {
  args_at_most(L, 3);
  TextureChoices choices = {0};
  arg_size(L, &choices.spec);
  arg_options(L, 3, TEXTURE_OPTIONS, &choices);
  return push_texture(L, &choices);
}

static int l_new_volume(lua_State *L) {
  args_at_most(L, 4);
  TextureChoices choices = {.spec.is_canvas = true};
  TextureSpec *spec = &choices.spec;
  arg_size(L, spec);
  spec->layers = arg_int(L, 3, 1, gpu_limits()->max_texture_size);
  arg_options(L, 4, VOLUME_OPTIONS, &choices);
  if (choices.is_cube && (choices.is_array || spec->width != spec->height || spec->layers != CUBE_FACES))
    raise_argument(L, 4, "option 'cube' needs 6 square layers, and cannot go with 'array'");
  spec->shape = choices.is_cube ? SHAPE_CUBE : choices.is_array ? SHAPE_ARRAY : SHAPE_VOLUME;
  return push_texture(L, &choices);
}

static int l_new_canvas(lua_State *L) {
  bool follows = args_given(L) <= 1 && lua_type(L, 1) != LUA_TNUMBER;
  args_at_most(L, 3);
  TextureChoices choices = {.spec.is_canvas = true, .scale = 1, .depth = true};
  TextureSpec *spec = &choices.spec;
  if (!follows) arg_size(L, spec);
  arg_options(L, follows ? 1 : 3, CANVAS_OPTIONS, &choices);
  spec->refuses_depth = !choices.depth;
  if (!follows) {
    double window[2];
    display_size(&window[0], &window[1]);
    if (app.options->scale > 1 && spec->width == window[0] && spec->height == window[1])
      log_warning(
          NULL, 0,
          "a canvas of a given size keeps its pixels under --scale: leave the size out to make it sharp");
    spec->width = (int)fmaxf((float)spec->width * choices.scale, 1);
    spec->height = (int)fmaxf((float)spec->height * choices.scale, 1);
    return push_texture(L, &choices);
  }
  if (choices.pixels) raise_argument(L, 1, "option 'pixels' needs a canvas of a given size");
  Error error;
  Handle *box = box_push(L, &TEXTURE_TYPE);
  BOX_MAKE(L, box, named_by_line(screen_new_follower(*spec, choices.scale, &error)));
  return box_finish(L, box, &error);
}

static Texture *with_colors(lua_State *L, Texture *texture) {
  if (texture->spec.is_depth) raise_argument(L, 1, "a canvas's depth can only be read");
  return texture;
}

static int l_get_depth(lua_State *L) {
  args_at_most(L, 1);
  const TextureSpec *spec = &((Texture *)arg_object(L, 1, &TEXTURE_TYPE))->spec;
  if (spec->shape != SHAPE_FLAT)
    raise_argument(L, 1, "the depth of %s cannot be read", SHAPE_NOUNS[spec->shape]);
  if (!spec->is_canvas || spec->refuses_depth)
    raise_argument(L, 1, "only a canvas has depth, and not with depth = false");
  Handle *box = box_push(L, &TEXTURE_TYPE);
  Error error;
  BOX_MAKE(L, box, target_depth_of(arg_object(L, 1, &TEXTURE_TYPE), &error));
  return box_finish(L, box, &error);
}

static int l_get_size(lua_State *L) {
  args_at_most(L, 1);
  const Texture *texture = arg_object(L, 1, &TEXTURE_TYPE);
  if (texture->depth_of) texture = texture->depth_of;
  object_note_read(texture);
  lua_pushinteger(L, texture->spec.width);
  lua_pushinteger(L, texture->spec.height);
  if (!texture_is_3d(&texture->spec)) return 2;
  lua_pushinteger(L, texture->spec.layers);
  return 3;
}

// Outside the picture there is nothing, which is no reason to stop a sketch that follows the mouse.
static int push_pixel(lua_State *L, Texture *texture, int layer, int first, double density) {
  double x = floor(arg_number(L, first) * density), y = floor(arg_number(L, first + 1) * density);
  if (isnan(x) || isnan(y)) raise_argument(L, isnan(x) ? first : first + 1, "the coordinate is NaN");
  float color[4] = {0};
  if (x >= 0 && y >= 0 && x < texture->spec.width && y < texture->spec.height)
    pixels_get(texture, layer, (int)x, (int)y, color);
  for (int i = 0; i < 4; i++) lua_pushnumber(L, color[i]);
  return 4;
}

static int l_texture_get_pixel(lua_State *L) {
  args_at_most(L, 4);
  Texture *texture = arg_own_texture(L);
  return push_pixel(L, texture, lua_isnoneornil(L, 4) ? 0 : arg_layer(L, 4, texture), 2, 1);
}

static int l_get_pixel(lua_State *L) {
  args_at_most(L, 2);
  const Pass *pass = &state.setup.pass;
  return push_pixel(L, pass->canvas, pass->layer, 1, pass->canvas->density);
}

static bool answers_the_user(void) {
  const Input *input = &frame_now()->input;
  for (int button = 0; button < INPUT_MAX_BUTTONS; button++)
    if (input->down[button] || input->pressed[button] || input->released[button]) return true;
  return false;
}

static int save(lua_State *L, Texture *texture, int path_index) {
  args_at_most(L, path_index);
  Error error;
  bool opaque = texture == screen_canvas() && !screen_spec()->transparent;
  const char *path = arg_path(L, path_index);
  streams_flush();
  int64_t withheld = world_before_replacing(path);
  if (withheld < 0)
    raise_message(L, "%s: cannot keep a copy to undo this save with: %s", path, strerror((int)-withheld));
  if (withheld) return 0;
  if (answers_the_user()) originals_waive(path); // as when a key saves the painting that was loaded
  if (!pixels_save(texture, path, opaque, &error)) raise_error(L, &error);
  return 0;
}

static int l_texture_save(lua_State *L) { return save(L, with_colors(L, arg_flat_texture(L, 1)), 2); }

static int l_save(lua_State *L) { return save(L, state_target(), 1); }

static Rect arg_rect(lua_State *L, int first) {
  double area[4];
  arg_area(L, first, area);
  return (Rect){(int)floor(area[0]), (int)floor(area[1]), (int)area[2], (int)area[3]};
}

static int arg_offset(lua_State *L, int index) {
  return lua_isnoneornil(L, index) ? 0 : arg_int(L, index, -ARG_MAX_COORDINATE, ARG_MAX_COORDINATE);
}

static int l_set_pixels(lua_State *L) {
  args_at_most(L, 7);
  Texture *texture = with_colors(L, arg_own_texture(L));
  const TextureSpec *spec = &texture->spec;
  Rect area = args_given(L) > 2 ? arg_rect(L, 3) : texture_rect(texture);
  if (area.x < 0 || area.y < 0 || area.x + area.width > spec->width || area.y + area.height > spec->height)
    raise_argument(L, 3, "%dx%d at %d, %d reaches outside the %dx%d texture", area.width, area.height, area.x,
                   area.y, spec->width, spec->height);
  int first = lua_isnoneornil(L, 7) ? 0 : arg_layer(L, 7, texture);
  size_t layers = lua_isnoneornil(L, 7) ? texture_layers(spec) : 1;
  Pixels pixels = read_pixels(L, 2, spec->format, extent_of(area, layers));
  size_t layer_bytes = extent_of(area, 1).count * layout_pixel_bytes(pixels.layout);
  for (size_t i = 0; layer_bytes && i < layers; i++)
    pixels_write(texture, first + (int)i, area, (const char *)pixels.data + i * layer_bytes, pixels.layout);
  return 0;
}

static int l_capture(lua_State *L) {
  args_at_most(L, 7);
  Texture *texture = with_colors(L, arg_flat_texture(L, 1));
  Rect area = args_given(L) > 1 ? arg_rect(L, 2) : texture_rect(state.setup.pass.canvas);
  int x = arg_offset(L, 6), y = arg_offset(L, 7);
  if (texture == state.setup.pass.canvas)
    raise_message(L, "a canvas cannot capture itself; draw it with gfx.image instead");
  pixels_capture(texture, area, x, y);
  return 0;
}

void gfx_open_textures(lua_State *L) {
  static const luaL_Reg FUNCTIONS[] = {{"load_texture", l_load_texture},
                                       {"load_cubemap", l_load_cubemap},
                                       {"load_video", l_load_video},
                                       {"new_texture", l_new_texture},
                                       {"new_canvas", l_new_canvas},
                                       {"new_volume", l_new_volume},
                                       {"get_pixel", l_get_pixel},
                                       {"save", l_save},
                                       {0}};
  static const luaL_Reg METHODS[] = {{"get_size", l_get_size}, {"get_pixel", l_texture_get_pixel},
                                     {"save", l_texture_save}, {"set_pixels", l_set_pixels},
                                     {"capture", l_capture},   {"get_depth", l_get_depth},
                                     {"duration", l_duration}, {0}};
  library_add(L, "gfx", FUNCTIONS);
  library_add(L, "input", (luaL_Reg[]){{"camera", l_camera}, {0}});
  box_define(L, &TEXTURE_TYPE, METHODS);
}
