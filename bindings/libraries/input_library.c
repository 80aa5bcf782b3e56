#include "assets/media.h"
#include "base/log.h"
#include "base/words.h"
#include "check/check.h"
#include "controllers/midi.h"
#include "controllers/osc.h"
#include "libraries/libraries.h"
#include "lua/args.h"
#include "render/frame.h"
#include "session/app.h"
#include "session/run.h"

#include <string.h>

static int push_pair(lua_State *L, const double pair[2]) {
  args_at_most(L, 0);
  check_input();
  lua_pushnumber(L, pair[0]);
  lua_pushnumber(L, pair[1]);
  return 2;
}

static _Noreturn void reject_button(lua_State *L, const char *name) {
  const char *ours = input_name_for(name);
  if (ours) raise_argument(L, 1, "unknown key '%.60s' (did you mean '%s'?)", name, ours);
  Error error;
  words_reject(INPUT_BUTTON_NAMES, name, "key", &error);
  raise_argument(L, 1, "%s", error.message);
}

static int arg_button(lua_State *L) {
  args_at_most(L, 1);
  const char *name = arg_string(L, 1);
  int button = input_button(name);
  if (button < 0) reject_button(L, name);
  check_input();
  if (strcmp(name, "escape") == 0) run_note_escape_read();
  return button;
}

static int push_button(lua_State *L, const bool *buttons) {
  lua_pushboolean(L, buttons[arg_button(L)]);
  return 1;
}

static int l_mouse(lua_State *L) { return push_pair(L, frame_now()->input.mouse); }
static int l_scroll(lua_State *L) { return push_pair(L, frame_now()->input.scroll); }
static int l_drag(lua_State *L) { return push_pair(L, frame_now()->input.drag); }
static int l_pressed(lua_State *L) { return push_button(L, frame_now()->input.pressed); }
static int l_released(lua_State *L) { return push_button(L, frame_now()->input.released); }

// A tap that began and ended within the frame counts as down for that frame.
static int l_down(lua_State *L) {
  int button = arg_button(L);
  lua_pushboolean(L, frame_now()->input.down[button] || frame_now()->input.pressed[button]);
  return 1;
}

static int l_capture(lua_State *L) {
  args_at_most(L, 1);
  run_capture_pointer(arg_boolean(L, 1));
  check_input();
  return 0;
}

static int l_text(lua_State *L) {
  args_at_most(L, 0);
  check_input();
  lua_pushstring(L, frame_now()->input.text);
  return 1;
}

static const Gamepad *arg_gamepad(lua_State *L) {
  args_at_most(L, 2);
  check_input();
  run_note_gamepad_read();
  return &frame_now()->input.gamepads[lua_isnoneornil(L, 2) ? 0 : arg_int(L, 2, 1, INPUT_MAX_GAMEPADS) - 1];
}

static int l_gamepad(lua_State *L) {
  int control = arg_word(L, 1, GAMEPAD_CONTROL_NAMES, "control"), button = control - GAMEPAD_AXES;
  const Gamepad *gamepad = arg_gamepad(L);
  if (button < 0)
    lua_pushnumber(L, gamepad->axes[control]);
  else
    lua_pushboolean(L, gamepad->down[button] || gamepad->pressed[button]);
  return 1;
}

static int l_gamepad_pressed(lua_State *L) {
  int button = arg_word(L, 1, GAMEPAD_CONTROL_NAMES + GAMEPAD_AXES, "button");
  lua_pushboolean(L, arg_gamepad(L)->pressed[button]);
  return 1;
}

static int push_midi(lua_State *L, MidiBank bank) {
  args_at_most(L, 2);
  check_input();
  int number = arg_int(L, 1, 0, MIDI_NUMBERS - 1);
  lua_pushnumber(L, midi_read(bank, number, lua_isnoneornil(L, 2) ? 0 : arg_int(L, 2, 1, MIDI_CHANNELS)));
  return 1;
}

static int l_midi(lua_State *L) { return push_midi(L, MIDI_KNOBS); }
static int l_note(lua_State *L) { return push_midi(L, MIDI_NOTES); }

static void push_osc_value(lua_State *L, const OscValue *value) {
  switch (value->type) {
  case OSC_TEXT: lua_pushstring(L, value->text); break;
  case OSC_BOOLEAN: lua_pushboolean(L, value->number != 0); break;
  case OSC_WHOLE: lua_pushinteger(L, (lua_Integer)value->number); break;
  default: lua_pushnumber(L, value->number);
  }
}

// With no message it gives nil and not nothing, so that it can be an argument.
static int l_osc(lua_State *L) {
  args_at_most(L, 1);
  const char *address = arg_string(L, 1);
  if (*address != '/') raise_argument(L, 1, "an address starts with a slash, as in '/fader'");
  check_input();
  if (media_options()->opens_devices && !app.options->osc.port && !frame_now()->is_recorded &&
      !app.options->take)
    log_warning(NULL, 0, "no OSC message can come, since Luster was started without --osc PORT");
  Reading reading;
  OscValue value;
  const char *list = osc_read(address, &reading) ? reading.text : "";
  luaL_checkstack(L, OSC_MAX_VALUES + 1, NULL);
  while (osc_value_read(&list, &value)) push_osc_value(L, &value);
  if (lua_gettop(L) == 1) lua_pushnil(L);
  return lua_gettop(L) - 1;
}

void input_open_library(lua_State *L) {
  static const luaL_Reg FUNCTIONS[] = {{"mouse", l_mouse},     {"scroll", l_scroll},
                                       {"drag", l_drag},       {"down", l_down},
                                       {"pressed", l_pressed}, {"released", l_released},
                                       {"capture", l_capture}, {"text", l_text},
                                       {"gamepad", l_gamepad}, {"gamepad_pressed", l_gamepad_pressed},
                                       {"midi", l_midi},       {"note", l_note},
                                       {"osc", l_osc},         {0}};
  library_add(L, "input", FUNCTIONS);
}
