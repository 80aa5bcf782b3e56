#include "base/triangulate.h"
#include "draw/clip.h"
#include "draw/shapes.h"
#include "draw/solids.h"
#include "draw/stroke.h"
#include "glsl/glsl.h"
#include "gpu/device.h"
#include "libraries/gfx_textures.h"
#include "libraries/libraries.h"
#include "lua/box.h"
#include "lua/lists.h"
#include "lua/option_table.h"
#include "render/batch.h"
#include "render/pixels.h"
#include "render/screen.h"
#include "render/submit.h"

enum { MAX_LINE_POINTS = 1 << 22 };

static int l_clear(lua_State *L) {
  const Texture *canvas = state.setup.pass.canvas;
  float color[4] = {0, 0, 0, canvas == screen_canvas() && !screen_spec()->transparent};
  if (args_given(L) > 0) arg_color(L, 1, color);
  Error error;
  if (!state.setup.pass.clip)
    pixels_clear(color);
  else if (!clip_clear(color, &error))
    raise_error(L, &error);
  return 0;
}

static int clear_buffers(Clear clear) {
  const Pipeline *pipeline = &state.setup.pass.pipeline;
  if (pipeline->has_scissor) clear.scissor = &pipeline->scissor;
  pixels_clear_buffers(state_target(), &clear);
  return 0;
}

static int l_clear_depth(lua_State *L) {
  args_at_most(L, 0);
  return clear_buffers((Clear){.keeps_stencil = true});
}

static int l_clear_stencil(lua_State *L) {
  args_at_most(L, 1);
  return clear_buffers(
      (Clear){.keeps_depth = true, .stencil = args_given(L) ? arg_int(L, 1, 0, UINT8_MAX) : 0});
}

static int l_point(lua_State *L) {
  double point[3] = {0};
  args_at_most(L, arg_point(L, 1, 2, point) - 1);
  draw_point((float)point[0], (float)point[1], (float)point[2]);
  return 0;
}

#define LIST_ADVICE "many points go in a list, as in {x1, y1, x2, y2, x3, y3}"

static int l_line(lua_State *L) {
  float plain[4];
  if (args_plain_floats(L, 1, 4, 4, plain)) {
    draw_stroke((float[]){plain[0], plain[1], 0, plain[2], plain[3], 0}, 2, false);
    return 0;
  }
  if (lua_istable(L, 1)) {
    args_at_most(L, 1);
    FloatList points = arg_points(L, 1, MAX_LINE_POINTS);
    const float *first = points.values, *last = first + 3 * (points.count > 3 ? points.count - 1 : 0);
    bool closed = last != first && first[0] == last[0] && first[1] == last[1] && first[2] == last[2];
    draw_stroke(points.values, points.count - closed, closed);
    return 0;
  }
  double ends[6] = {0};
  if (lua_isuserdata(L, 1)) {
    args_at_most(L, 2);
    if (!lua_isuserdata(L, 2)) raise_type(L, 2, "vec2 or vec3");
    arg_point(L, 1, 2, ends);
    arg_point(L, 2, 2, ends + 3);
  } else {
    if (lua_gettop(L) > 4) raise_argument(L, 5, "surplus argument: " LIST_ADVICE);
    for (int i = 0; i < 4; i++) ends[i + i / 2] = arg_number(L, i + 1);
  }
  float points[6];
  for (int i = 0; i < 6; i++) points[i] = (float)ends[i];
  draw_stroke(points, 2, false);
  return 0;
}

// Reads in order, so that the first bad argument is the one reported.
static inline void arg_floats(lua_State *L, int first, int count, float *numbers) {
#pragma GCC unroll 4
  for (int i = 0; i < count; i++) numbers[i] = arg_float(L, first + i);
}

static int l_rect(lua_State *L) {
  int count = args_at_most(L, 5);
  float n[4];
  arg_floats(L, 1, 4, n);
  if (count == 4 && !state.setup.outline)
    draw_image(state.setup.texture, n[0], n[1], n[2], n[3]);
  else
    draw_rect((Box){n[0], n[1], n[2], n[3]}, (float)arg_number_or(L, 5, 0));
  return 0;
}

static int l_circle(lua_State *L) {
  args_at_most(L, 3);
  float n[3];
  arg_floats(L, 1, 3, n);
  draw_ellipse(n[0], n[1], n[2], n[2]);
  return 0;
}

static int l_ellipse(lua_State *L) {
  args_at_most(L, 4);
  float n[4];
  arg_floats(L, 1, 4, n);
  draw_ellipse(n[0], n[1], n[2], n[3]);
  return 0;
}

static int l_arc(lua_State *L) {
  args_at_most(L, 5);
  float n[5];
  arg_floats(L, 1, 5, n);
  draw_arc(n[0], n[1], n[2], n[3], n[4]);
  return 0;
}

static int l_polygon(lua_State *L) {
  if (lua_type(L, 1) == LUA_TNUMBER) raise_argument(L, 1, LIST_ADVICE);
  args_at_most(L, 1);
  FloatList points = arg_points(L, 1, TRIANGULATE_MAX_POINTS);
  Error error;
  if (!draw_polygon(points.values, points.count, &error)) raise_error(L, &error);
  return 0;
}

static int draw_stretched(lua_State *L, Texture *texture) {
  float n[8];
  bool is_part = args_given(L) > 5;
  arg_floats(L, 2, is_part ? 8 : 4, n);
  if (is_part)
    draw_image_part(texture, (Box){n[0], n[1], n[2], n[3]}, (Box){n[4], n[5], n[6], n[7]});
  else
    draw_image(texture, n[0], n[1], n[2], n[3]);
  return 0;
}

static int l_image(lua_State *L) {
  int count = args_at_most(L, 9);
  Texture *texture = arg_flat_texture(L, 1);
  if (count > 3 && args_given(L) > 3) return draw_stretched(L, texture);
  float x = arg_float(L, 2), y = arg_float(L, 3);
  float width = (float)texture->spec.width, height = (float)texture->spec.height;
  if (texture->density != 1) width /= texture->density, height /= texture->density; // dividing is slow
  draw_image(texture, x, y, width, height);
  return 0;
}

// Takes the options off the end of the arguments, if they are there.
static int take_detail(lua_State *L) {
  int last = stack_count(L), detail = 0;
  if (last == 0 || !lua_istable(L, last)) return 0;
  arg_options(L, last, (Option[]){{"detail", OPTION_INT, 0, NULL, 1, SOLID_MAX_DETAIL}, {0}}, &detail);
  lua_pop(L, 1);
  return detail;
}

// A second size that is not given is `ratio` times the first.
static int solid(lua_State *L, Solid kind, int sizes, double default_size, double ratio) {
  args_at_most(L, sizes + 1);
  int detail = take_detail(L);
  if (lua_gettop(L) > sizes && !lua_isnil(L, sizes + 1)) raise_type(L, sizes + 1, "options table");
  double first = arg_number_or(L, 1, default_size), second = arg_number_or(L, 2, first * ratio);
  Error error;
  if (!WITH_ROOM(L, draw_solid(kind, (float)first, (float)second, detail, &error))) raise_error(L, &error);
  return 0;
}

static int l_cube(lua_State *L) { return solid(L, SOLID_CUBE, 1, 1, 1); }
static int l_sphere(lua_State *L) { return solid(L, SOLID_SPHERE, 1, 1, 1); }
static int l_plane(lua_State *L) { return solid(L, SOLID_PLANE, 2, 1, 1); }
static int l_cylinder(lua_State *L) { return solid(L, SOLID_CYLINDER, 2, 0.5, 2); }
static int l_cone(lua_State *L) { return solid(L, SOLID_CONE, 2, 0.5, 2); }
static int l_torus(lua_State *L) { return solid(L, SOLID_TORUS, 2, 1, 0.25); }

static void set_count(lua_State *L, const char *name, size_t count) {
  lua_pushinteger(L, (lua_Integer)count);
  lua_setfield(L, -2, name);
}

static int l_stats(lua_State *L) {
  args_at_most(L, 0);
  batch_flush();
  objects_collect();
  lua_createtable(L, 0, 4);
  set_count(L, "draw_calls", submit_counts()->draw_calls);
  set_count(L, "vertices", submit_counts()->vertices);
  set_count(L, "gpu_bytes", gpu_memory_used());
  set_count(L, "objects", objects_alive());
  return 1;
}

static int l_supports(lua_State *L) {
  args_at_most(L, 1);
  lua_pushboolean(L, gpu_supports(arg_word(L, 1, FEATURE_NAMES, "feature")));
  return 1;
}

void gfx_open_drawing(lua_State *L) {
  static const luaL_Reg FUNCTIONS[] = {{"clear", l_clear},
                                       {"point", l_point},
                                       {"line", l_line},
                                       {"rect", l_rect},
                                       {"circle", l_circle},
                                       {"ellipse", l_ellipse},
                                       {"arc", l_arc},
                                       {"polygon", l_polygon},
                                       {"image", l_image},
                                       {"cube", l_cube},
                                       {"sphere", l_sphere},
                                       {"plane", l_plane},
                                       {"cylinder", l_cylinder},
                                       {"cone", l_cone},
                                       {"torus", l_torus},
                                       {"clear_depth", l_clear_depth},
                                       {"clear_stencil", l_clear_stencil},
                                       {"stats", l_stats},
                                       {"supports", l_supports},
                                       {0}};
  library_add(L, "gfx", FUNCTIONS);
}
