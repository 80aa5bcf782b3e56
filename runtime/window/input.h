// The keyboard, the mouse and game controllers, as one frame sees them.
#pragma once

#include "window/event.h"

#include <stdbool.h>
#include <stddef.h>

enum { INPUT_MAX_BUTTONS = 128, INPUT_MOUSE_LEFT = 0, INPUT_MOUSE_BUTTONS = 3 };

// Keys and mouse buttons, ended by NULL. A button is its position in this list.
extern const char *const INPUT_BUTTON_NAMES[];

enum { INPUT_MAX_GAMEPADS = 4, GAMEPAD_AXES = 6, GAMEPAD_BUTTONS = 16 };
enum { GAMEPAD_CONTROLS = GAMEPAD_AXES + GAMEPAD_BUTTONS, GAMEPAD_CONNECTED = GAMEPAD_CONTROLS - 1 };

// The axes and then the buttons, ended by NULL. A control is its position in this list.
extern const char *const GAMEPAD_CONTROL_NAMES[];

typedef struct {
  double axes[GAMEPAD_AXES];
  bool down[GAMEPAD_BUTTONS], pressed[GAMEPAD_BUTTONS];
} Gamepad;

enum { INPUT_TEXT_BYTES = 64 };

typedef struct {
  bool down[INPUT_MAX_BUTTONS], pressed[INPUT_MAX_BUTTONS], released[INPUT_MAX_BUTTONS];
  unsigned untaken[INPUT_MAX_BUTTONS]; // presses, which outlast input_consume
  double mouse[2], scroll[2], drag[2]; // logical units from the top left
  bool toggled[INPUT_MAX_BUTTONS];     // each press turns it over
  bool has_moved, has_clicked;
  double clicked_at[2], held_at[2]; // where the left button last went down, and was last down
  char text[INPUT_TEXT_BYTES];      // typed, as UTF-8, and padded with zeros
  Gamepad gamepads[INPUT_MAX_GAMEPADS];
  bool is_captured; // so every movement counts as a drag
} Input;

// -1 for a name that is not in the list.
int input_button(const char *name);
// Our name for a button that other programs call `name`, or NULL.
const char *input_name_for(const char *name);
void input_apply(Input *input, const Event *event);
// Adds as many whole characters as fit, and returns how many bytes that was.
size_t input_type(Input *input, const char *text);
bool input_mouse_is_held(const Input *input);
// For the program's own keys: true once for each press, which frames yet to run then do not see.
bool input_take_press(Input *input, int button);
// Leaves the button's presses so far to the frames: input_take_press will not report them.
void input_leave_presses(Input *input, int button);
// Forgets the presses, releases, movements and text that a frame has now seen.
void input_consume(Input *input);
