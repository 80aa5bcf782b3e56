#include "base/words.h"
#include "check/check.h"
#include "libraries/libraries.h"
#include "lua/args.h"
#include "render/frame.h"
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

void input_open_library(lua_State *L) {
  static const luaL_Reg FUNCTIONS[] = {{"mouse", l_mouse},
                                       {"scroll", l_scroll},
                                       {"drag", l_drag},
                                       {"down", l_down},
                                       {"pressed", l_pressed},
                                       {"released", l_released},
                                       {"capture", l_capture},
                                       {"text", l_text},
                                       {"gamepad", l_gamepad},
                                       {"gamepad_pressed", l_gamepad_pressed},
                                       {0}};
  library_add(L, "input", FUNCTIONS);
}
