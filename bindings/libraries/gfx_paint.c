// How shapes are painted: the style of lines, gradients and clipping.
#include "draw/clip.h"
#include "libraries/libraries.h"
#include "lua/args.h"
#include "lua/garbage.h"
#include "lua/lists.h"
#include "lua/option_table.h"
#include "render/state.h"

#include <math.h>

static int l_line_cap(lua_State *L) {
  static const char *const CAPS[] = {"butt", "round", "square", NULL};
  args_at_most(L, 1);
  LineCap cap = lua_isnoneornil(L, 1) ? CAP_BUTT : arg_word(L, 1, CAPS, "line cap");
  state_edit()->line.cap = cap;
  return 0;
}

static int l_line_join(lua_State *L) {
  enum { CANVAS_MITER_LIMIT = 10 };
  static const char *const JOINS[] = {"miter", "round", "bevel", NULL};
  args_at_most(L, 2);
  LineJoin join = lua_isnoneornil(L, 1) ? JOIN_MITER : arg_word(L, 1, JOINS, "line join");
  double limit = !lua_isnoneornil(L, 2) ? arg_between(L, 2, 1, 1000) : args_given(L) ? CANVAS_MITER_LIMIT : 0;
  LineStyle *style = &state_edit()->line;
  style->join = join;
  style->miter_limit = (float)limit;
  return 0;
}

static int l_line_dash(lua_State *L) {
  double lengths[MAX_DASHES], offset = 0;
  int count = 0;
  if (lua_istable(L, 1) || lua_isnoneornil(L, 1)) {
    args_at_most(L, 2);
    if (lua_istable(L, 1)) count = value_to_numbers(L, 1, lengths, MAX_DASHES);
    if (count < 0) raise_argument(L, 1, "a list of up to %d lengths expected", MAX_DASHES);
    offset = lua_isnoneornil(L, 2) ? 0 : arg_between(L, 2, -1e9, 1e9);
  } else {
    count = args_at_most(L, MAX_DASHES);
    for (int i = 0; i < count; i++) lengths[i] = arg_number(L, i + 1);
  }
  LineStyle style = state.setup.line;
  style.dash_count = count;
  style.dash_offset = (float)offset;
  for (int i = 0; i < count; i++) {
    Error error;
    if (!check_range(lengths[i], 0, 1e9, &error))
      raise_argument(L, lua_istable(L, 1) ? 1 : i + 1, "%s", error.message);
    style.dashes[i] = (float)lengths[i];
  }
  state_edit()->line = style;
  return 0;
}

// Each int is a stack index.
typedef struct {
  int from, to, center, colors, stops;
  float radius;
} GradientOptions;

static const Option GRADIENT_OPTIONS[] = {
    VALUE_OPTION(GradientOptions, from),
    VALUE_OPTION(GradientOptions, to),
    VALUE_OPTION(GradientOptions, center),
    {"radius", OPTION_NUMBER, offsetof(GradientOptions, radius), NULL, 0, 1e9},
    VALUE_OPTION(GradientOptions, colors),
    VALUE_OPTION(GradientOptions, stops),
    {0}};
enum { GAVE_ENDS = 3, GAVE_CIRCLE = 12 };

static void read_point(lua_State *L, int index, const char *option, double point[2]) {
  if (value_to_numbers(L, index, point, 2) != 2 || !(fabs(point[0]) + fabs(point[1]) <= 1e9))
    raise_argument(L, 1, "option '%s': a vec2, or a list of two finite numbers, expected", option);
}

// One with no extent is its last colour everywhere, as in SVG.
static void read_extent(lua_State *L, const GradientOptions *options, Gradient *gradient) {
  const double least = 1e-12;
  float(*rows)[3] = gradient->ramp.rows;
  double from[2], to[2];
  rows[0][2] = 2;
  gradient->ramp.is_radial = options->center != 0;
  read_point(L, options->center ? options->center : options->from, options->center ? "center" : "from", from);
  if (options->center) {
    for (int i = 0; i < 2 && options->radius > least; i++) {
      rows[i][i] = 1 / options->radius;
      rows[i][2] = (float)(-from[i] / options->radius);
    }
    return;
  }
  read_point(L, options->to, "to", to);
  double x = to[0] - from[0], y = to[1] - from[1], square = x * x + y * y;
  if (square > least)
    memcpy(
        rows[0],
        (float[]){(float)(x / square), (float)(y / square), (float)(-(x * from[0] + y * from[1]) / square)},
        sizeof rows[0]);
}

static void read_stops(lua_State *L, int index, Gradient *gradient) {
  int count = gradient->ramp.count;
  double stops[GRADIENT_MAX_STOPS];
  bool is_valid = !index || value_to_numbers(L, index, stops, GRADIENT_MAX_STOPS) == count;
  for (int i = 0; i < count && is_valid; i++) {
    if (!index) stops[i] = i / fmax(count - 1, 1);
    is_valid = stops[i] >= (i ? stops[i - 1] : 0) && stops[i] <= 1;
    gradient->ramp.stops[i] = is_valid ? (float)stops[i] : 0;
  }
  if (!is_valid)
    raise_argument(L, 1, "option 'stops': %d numbers that rise from 0 to 1 expected, one for each colour",
                   count);
}

static int l_gradient(lua_State *L) {
  args_at_most(L, 1);
  if (args_given(L) == 0) {
    state_set_gradient(NULL);
    return 0;
  }
  GradientOptions options = {0};
  unsigned given = arg_options(L, 1, GRADIENT_OPTIONS, &options) & (GAVE_ENDS | GAVE_CIRCLE);
  if (!options.colors || (given != GAVE_ENDS && given != GAVE_CIRCLE))
    raise_argument(L, 1, "a gradient needs 'colors', and either 'from' and 'to' or 'center' and 'radius'");
  Gradient gradient = {.references = 1};
  Error error;
  if (!lua_istable(L, options.colors)) raise_argument(L, 1, "option 'colors': a list of colours expected");
  gradient.ramp.count =
      value_to_colors(L, options.colors, gradient.ramp.colors, GRADIENT_MAX_STOPS, false, &error);
  if (!gradient.ramp.count) raise_argument(L, 1, "option 'colors': %s", error.message);
  read_stops(L, options.stops, &gradient);
  read_extent(L, &options, &gradient);
  state_set_gradient(memory_copy(&gradient, sizeof gradient));
  return 0;
}

static int l_clip(lua_State *L) {
  args_at_most(L, 1);
  if (args_given(L) == 0) {
    Pass *pass = &state_edit()->pass;
    OBJECT_ASSIGN(pass->clip, NULL);
    return 0;
  }
  if (!lua_isfunction(L, 1)) raise_type(L, 1, "function");
  ClipShape shape;
  Error error;
  gfx_guard_state(L);
  if (!WITH_ROOM(L, clip_begin(&shape, &error))) raise_error(L, &error);
  lua_pushvalue(L, 1);
  lua_call(L, 0, 0);
  if (!clip_end(&shape, &error)) raise_error(L, &error);
  return 0;
}

void gfx_open_paint(lua_State *L) {
  static const luaL_Reg FUNCTIONS[] = {{"line_cap", l_line_cap},   {"line_join", l_line_join},
                                       {"line_dash", l_line_dash}, {"gradient", l_gradient},
                                       {"clip", l_clip},           {0}};
  library_add(L, "gfx", FUNCTIONS);
}
