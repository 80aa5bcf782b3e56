#include "base/literal.h"
#include "base/log.h"
#include "host/report.h"
#include "libraries/libraries.h"
#include "lua/args.h"
#include "lua/option_table.h"
#include "lua/vector.h"
#include "os/devices_wire.h"
#include "tuning/parameters.h"

#include <math.h>

enum { MAX_NAME_BYTES = 200, MAX_ITEMS = 1024 };

static const double LARGEST = 1e15; // whole numbers stay exact

static EffectParameter arg_declaration(lua_State *L, ControlKind control) {
  const char *name = arg_string(L, 1);
  if (!*name || lua_rawlen(L, 1) > MAX_NAME_BYTES)
    raise_argument(L, 1, "a name has from 1 to %d bytes", MAX_NAME_BYTES);
  return (EffectParameter){.name = (char *)name, .count = 1, .control = control, .syntax = SYNTAX_LUA};
}

static bool same_items(const EffectParameter *a, const EffectParameter *b) {
  if (a->labels.count != b->labels.count || a->has_text_items != b->has_text_items) return false;
  for (size_t i = 0; i < a->labels.count; i++)
    if (strcmp(a->labels.items[i], b->labels.items[i]) != 0) return false;
  return true;
}

// A colour's channels have been tidied, so they agree only as floats.
static bool same_declaration(const EffectParameter *a, const EffectParameter *b) {
  bool same = a->control == b->control && a->count == b->count && a->minimum[0] == b->minimum[0] &&
              a->maximum[0] == b->maximum[0] && a->step == b->step &&
              memcmp(a->knobs, b->knobs, sizeof a->knobs) == 0 && same_items(a, b);
  for (int i = 0; same && i < a->count; i++)
    same = a->control == CONTROL_COLOR ? (float)a->defaults[i] == (float)b->defaults[i]
                                       : a->defaults[i] == b->defaults[i];
  return same;
}

// A name belongs to the first call that gives it. That call's own arguments may be computed, and so move.
static bool belongs_elsewhere(lua_State *L, const EffectParameter *known, const EffectParameter *given) {
  if (known->control != given->control)
    raise_argument(L, 1, "'%s' is already a param.%s, at %s:%d", given->name, CONTROL_NAMES[known->control],
                   known->file, known->line);
  if (known->line == given->line && strcmp(known->file, given->file) == 0) return false;
  log_warning(NULL, 0, "parameter '%s' has other arguments at %s:%d, and those hold", given->name,
              known->file, known->line);
  return true;
}

// A call that says what the last one said costs a look-up and a comparison.
static const Parameter *declare(lua_State *L, EffectParameter *given) {
  Parameter *parameter = parameter_find(given->name);
  bool is_current = parameter && parameter_is_current(parameter);
  if (!is_current || !same_declaration(&parameter->declared, given)) {
    Error place, error;
    error_set(&place, "%s", "");
    report_locate(L, &place);
    given->file = place.file;
    given->line = place.line;
    for (int i = 0; given->control == CONTROL_COLOR && i < given->count; i++)
      given->defaults[i] = literal_shortest((float)given->defaults[i]);
    if (!is_current || !belongs_elsewhere(L, &parameter->declared, given))
      parameter = parameter_declare(given, &error);
    given->file = NULL;
    if (!parameter) raise_error(L, &error);
  }
  parameter_see(parameter, true);
  return parameter;
}

static double arg_finite(lua_State *L, int index) {
  double number = arg_number(L, index);
  if (!(fabs(number) <= LARGEST))
    raise_argument(L, index, "a number within %g of 0 expected, got %g", LARGEST, number);
  return number;
}

static bool is_whole(double number) { return number == floor(number) && fabs(number) <= LARGEST; }

static Knob arg_knob(lua_State *L, int index) {
  typedef struct {
    int midi, channel;
  } KnobOptions;
  static const Option OPTIONS[] = {
      {"midi", OPTION_INT, offsetof(KnobOptions, midi), NULL, 0, MIDI_NUMBERS - 1},
      {"channel", OPTION_INT, offsetof(KnobOptions, channel), NULL, 1, MIDI_CHANNELS},
      {0}};
  KnobOptions options = {.midi = -1};
  arg_options(L, index, OPTIONS, &options);
  if (options.midi < 0 && options.channel) raise_argument(L, index, "option 'channel' needs 'midi'");
  return options.midi < 0 ? (Knob){0} : (Knob){true, (uint8_t)options.midi, (uint8_t)options.channel};
}

static int l_slider(lua_State *L) {
  int options = lua_istable(L, 5) ? 5 : 6;
  bool has_options = args_at_most(L, options) == options;
  EffectParameter given = arg_declaration(L, CONTROL_SLIDER);
  if (has_options) given.knobs[0] = arg_knob(L, options);
  given.defaults[0] = arg_finite(L, 2);
  given.minimum[0] = arg_finite(L, 3);
  given.maximum[0] = arg_finite(L, 4);
  if (given.maximum[0] < given.minimum[0])
    raise_argument(L, 4,
                   "the maximum, %.14g, is below the minimum, %.14g: the order is name, default, min, max",
                   given.maximum[0], given.minimum[0]);
  if (options == 6 && !lua_isnoneornil(L, 5)) {
    given.step = arg_finite(L, 5);
    if (given.step <= 0) raise_argument(L, 5, "the step must be above 0");
    given.is_whole = is_whole(given.step) && is_whole(given.minimum[0]);
  }
  const Parameter *parameter = declare(L, &given);
  if (parameter->declared.is_whole && is_whole(parameter->value[0]))
    lua_pushinteger(L, (lua_Integer)parameter->value[0]);
  else
    lua_pushnumber(L, parameter->value[0]);
  return 1;
}

static int l_toggle(lua_State *L) {
  args_at_most(L, 2);
  EffectParameter given = arg_declaration(L, CONTROL_TOGGLE);
  given.defaults[0] = arg_boolean(L, 2);
  lua_pushboolean(L, declare(L, &given)->value[0] != 0);
  return 1;
}

// For arguments that arg_color has accepted.
static bool gives_alpha(lua_State *L) {
  int arguments = args_given(L) - 1;
  if (arguments > 1) return arguments != 3;
  if (lua_type(L, 2) == LUA_TSTRING) return lua_rawlen(L, 2) % 4 == 1;
  double numbers[4];
  int count = value_to_numbers(L, 2, numbers, 4);
  if (count > 0) return count % 2 == 0;
  lua_pushliteral(L, "a");
  return lua_rawget(L, 2) == LUA_TNUMBER;
}

static int l_color(lua_State *L) {
  EffectParameter given = arg_declaration(L, CONTROL_COLOR);
  float color[4];
  arg_color(L, 2, color);
  given.count = gives_alpha(L) ? 4 : 3;
  for (int i = 0; i < given.count; i++) {
    if (!isfinite(color[i])) raise_argument(L, 2, "a colour's channels must be finite");
    given.defaults[i] = color[i];
  }
  const Parameter *parameter = declare(L, &given);
  vector_push_color(L, parameter->declared.count, parameter->value);
  return 1;
}

// Leaves the labels on the stack, which keeps them alive.
static void arg_items(lua_State *L, EffectParameter *given, char **labels, double *values) {
  if (!lua_istable(L, 2)) raise_type(L, 2, "list");
  size_t count = lua_rawlen(L, 2);
  if (count < 1 || count > MAX_ITEMS)
    raise_argument(L, 2, "from 1 to %d items expected, got %zu", MAX_ITEMS, count);
  luaL_checkstack(L, (int)count + LUA_MINSTACK, NULL);
  for (size_t i = 0; i < count; i++) {
    int type = lua_rawgeti(L, 2, (lua_Integer)i + 1);
    Error error;
    if (i == 0) given->has_text_items = type == LUA_TSTRING;
    if (type != (given->has_text_items ? LUA_TSTRING : LUA_TNUMBER))
      raise_argument(L, 2, "the items must be all strings or all numbers, but item %zu is a %s", i + 1,
                     value_type_name(L, -1));
    values[i] = given->has_text_items ? (double)i : lua_tonumber(L, -1);
    if (!(fabs(values[i]) <= LARGEST)) raise_argument(L, 2, "item %zu is not within %g of 0", i + 1, LARGEST);
    lua_tostring(L, -1);
    labels[i] = (char *)value_to_string(L, -1, &error);
    if (!labels[i]) raise_argument(L, 2, "item %zu: %s", i + 1, error.message);
  }
  given->labels.items = labels;
  given->values.items = values;
  given->labels.count = given->values.count = count;
}

static double arg_item(lua_State *L, int index, const EffectParameter *given) {
  if (lua_isnil(L, index)) return given->values.items[0];
  if (lua_type(L, index) != (given->has_text_items ? LUA_TSTRING : LUA_TNUMBER))
    raise_type(L, index, given->has_text_items ? "string" : "number");
  if (given->has_text_items) return arg_word(L, index, (const char *const *)given->labels.items, "item");
  double number = lua_tonumber(L, index);
  if (parameter_item(given, number) < 0) raise_argument(L, index, "%.14g is not in the list", number);
  return number;
}

static int l_choice(lua_State *L) {
  char *labels[MAX_ITEMS + 1];
  double values[MAX_ITEMS];
  args_at_most(L, 3);
  lua_settop(L, 3);
  EffectParameter given = arg_declaration(L, CONTROL_MENU);
  arg_items(L, &given, labels, values);
  labels[given.labels.count] = NULL;
  given.defaults[0] = arg_item(L, 3, &given);
  const Parameter *parameter = declare(L, &given);
  const EffectParameter *declared = &parameter->declared;
  const char *label = declared->labels.items[parameter_item(declared, parameter->value[0])];
  if (declared->has_text_items)
    lua_pushstring(L, label);
  else if (strpbrk(label, ".e"))
    lua_pushnumber(L, parameter->value[0]);
  else
    lua_pushinteger(L, (lua_Integer)parameter->value[0]);
  return 1;
}

void param_open_library(lua_State *L) {
  library_add(L, "param",
              (luaL_Reg[]){
                  {"slider", l_slider}, {"color", l_color}, {"toggle", l_toggle}, {"choice", l_choice}, {0}});
}
