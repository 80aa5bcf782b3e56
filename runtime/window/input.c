#include "window/input.h"

#include "base/memory.h"
#include "base/words.h"

#include <string.h>

// clang-format off
const char *const INPUT_BUTTON_NAMES[] = {
  "mouse_left", "mouse_right", "mouse_middle",
  "a", "b", "c", "d", "e", "f", "g", "h", "i", "j", "k", "l", "m",
  "n", "o", "p", "q", "r", "s", "t", "u", "v", "w", "x", "y", "z",
  "0", "1", "2", "3", "4", "5", "6", "7", "8", "9", "-", "=", "[", "]", ";", "'", ",", ".", "/", "\\", "`",
  "space", "enter", "tab", "backspace", "escape", "insert", "delete", "home", "end", "page_up", "page_down",
  "left", "right", "up", "down", "shift", "ctrl", "alt", "super",
  "f1", "f2", "f3", "f4", "f5", "f6", "f7", "f8", "f9", "f10", "f11", "f12", NULL};

const char *const GAMEPAD_CONTROL_NAMES[] = {
  "left_x", "left_y", "right_x", "right_y", "left_trigger", "right_trigger",
  "a", "b", "x", "y", "left_bumper", "right_bumper", "back", "start", "guide", "left_thumb", "right_thumb",
  "up", "right", "down", "left", "connected", NULL};
// clang-format on

_Static_assert(COUNT_OF(INPUT_BUTTON_NAMES) <= INPUT_MAX_BUTTONS, "every name needs a slot");

int input_button(const char *name) { return words_find(INPUT_BUTTON_NAMES, name); }

const char *input_name_for(const char *name) {
  // Ours, and then theirs.
  static const char *const SYNONYMS[][10] = {
      {"enter", "return", "kp_enter", "\n", "\r"},
      {"escape", "esc"},
      {"space", "spacebar"},
      {"delete", "del"},
      {"insert", "ins"},
      {"page_up", "pgup", "prior"},
      {"page_down", "pgdn", "pgdown", "next"},
      {"shift", "lshift", "rshift", "left_shift", "right_shift", "shift_left", "shift_right"},
      {"ctrl", "control", "lctrl", "rctrl", "left_ctrl", "right_ctrl", "left_control", "right_control",
       "control_left"},
      {"alt", "option", "lalt", "ralt", "left_alt", "right_alt", "alt_left", "alt_right"},
      {"super", "meta", "cmd", "command", "win", "windows", "gui", "lgui", "rgui"},
      {"left", "arrow_left", "left_arrow"},
      {"right", "arrow_right", "right_arrow"},
      {"up", "arrow_up", "up_arrow"},
      {"down", "arrow_down", "down_arrow"},
      {"mouse_left", "mouse", "mouse1", "lmb", "click", "left_click", "left_mouse", "left_button"},
      {"mouse_right", "mouse2", "rmb", "right_click", "right_mouse", "right_button"},
      {"mouse_middle", "mouse3", "mmb", "middle", "middle_click", "middle_mouse", "middle_button"},
      {"-", "minus"},
      {"=", "equal", "equals", "plus", "+"},
      {"[", "left_bracket", "bracket_left"},
      {"]", "right_bracket", "bracket_right"},
      {";", "semicolon"},
      {"'", "apostrophe", "quote"},
      {",", "comma"},
      {".", "period", "dot"},
      {"/", "slash"},
      {"\\", "backslash"},
      {"`", "grave", "backquote", "backtick"},
  };
  if (strcmp(name, " ") == 0) return "space";
  for (size_t row = 0; row < COUNT_OF(SYNONYMS); row++)
    for (size_t i = 1; i < COUNT_OF(SYNONYMS[row]) && SYNONYMS[row][i]; i++)
      if (words_alike(SYNONYMS[row][i], name)) return SYNONYMS[row][0];
  return NULL;
}

static void set_button(Input *input, int button, bool down) {
  if (input->down[button] == down) return;
  input->down[button] = down;
  input->toggled[button] ^= down;
  if (down && button == INPUT_MOUSE_LEFT) {
    input->has_clicked = true;
    for (int i = 0; i < 2; i++) input->clicked_at[i] = input->held_at[i] = input->mouse[i];
  }
  (down ? input->pressed : input->released)[button] = true;
  input->untaken[button] += down;
}

bool input_take_press(Input *input, int button) {
  if (input->untaken[button] == 0) return false;
  input->untaken[button]--;
  input->pressed[button] = false;
  return true;
}

void input_leave_presses(Input *input, int button) { input->untaken[button] = 0; }

bool input_mouse_is_held(const Input *input) { return memchr(input->down, true, INPUT_MOUSE_BUTTONS); }

static void move_mouse(Input *input, double x, double y) {
  if (input_mouse_is_held(input) || (input->is_captured && input->has_moved)) {
    input->drag[0] += x - input->mouse[0];
    input->drag[1] += y - input->mouse[1];
  }
  input->mouse[0] = x;
  input->mouse[1] = y;
  input->has_moved = true;
  if (input->down[INPUT_MOUSE_LEFT]) memcpy(input->held_at, input->mouse, sizeof input->mouse);
}

static void set_control(Gamepad *gamepad, int control, double value) {
  int button = control - GAMEPAD_AXES;
  if (button < 0) {
    gamepad->axes[control] = value;
    return;
  }
  gamepad->pressed[button] |= value != 0 && !gamepad->down[button];
  gamepad->down[button] = value != 0;
}

size_t input_type(Input *input, const char *text) {
  size_t used = strlen(input->text), length = strnlen(text, INPUT_TEXT_BYTES - 1 - used);
  while (length > 0 && (text[length] & 0xC0) == 0x80) length--;
  memcpy(input->text + used, text, length);
  return length;
}

void input_apply(Input *input, const Event *event) {
  if (event->kind == EVENT_GAMEPAD) set_control(&input->gamepads[event->gamepad], event->control, event->x);
  if (event->kind == EVENT_PRESS || event->kind == EVENT_RELEASE)
    set_button(input, event->button, event->kind == EVENT_PRESS);
  if (event->kind == EVENT_MOVE) move_mouse(input, event->x, event->y);
  if (event->kind != EVENT_SCROLL) return;
  input->scroll[0] += event->x;
  input->scroll[1] += event->y;
}

void input_consume(Input *input) {
  memset(input->pressed, 0, sizeof input->pressed);
  memset(input->released, 0, sizeof input->released);
  memset(input->scroll, 0, sizeof input->scroll);
  memset(input->drag, 0, sizeof input->drag);
  memset(input->text, 0, sizeof input->text);
  for (int i = 0; i < INPUT_MAX_GAMEPADS; i++)
    memset(input->gamepads[i].pressed, 0, sizeof input->gamepads[i].pressed);
}
