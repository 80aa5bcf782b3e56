// The keyboard and mouse, as one frame sees them.
#pragma once

#include <stdbool.h>

enum { INPUT_MAX_BUTTONS = 128, INPUT_MOUSE_LEFT = 0 };

// Keys and mouse buttons, ended by NULL. A button is its position in this list.
extern const char *const INPUT_BUTTON_NAMES[];

typedef struct {
  bool down[INPUT_MAX_BUTTONS], pressed[INPUT_MAX_BUTTONS], released[INPUT_MAX_BUTTONS];
  unsigned untaken[INPUT_MAX_BUTTONS]; // presses, which outlast input_consume
  double mouse[2], scroll[2], drag[2]; // logical units from the top left
  bool toggled[INPUT_MAX_BUTTONS];     // each press turns it over
  bool has_moved, has_clicked;
  double clicked_at[2], held_at[2]; // where the left button last went down, and was last down
} Input;

// -1 for a name that is not in the list.
int input_button(const char *name);
// Ignores button -1.
void input_set_button(Input *input, int button, bool down);
// For the program's own keys: true once for each press, which frames yet to run then do not see.
bool input_take_press(Input *input, int button);
void input_move_mouse(Input *input, double x, double y);
// Forgets the presses, releases and movements that a frame has now seen.
void input_consume(Input *input);
