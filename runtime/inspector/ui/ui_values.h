// The widgets that edit a parameter's value. Each fills the room left, and returns true when it changes it.
#pragma once

#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

// Dragging moves it in steps from `minimum`, or for a `step` of 0 among short decimals. Ctrl and a click
// types any number. `was_clicked` is set when the mouse lets go of it without having dragged.
bool ui_slider(const char *name, double *value, double minimum, double maximum, double step,
               bool *was_clicked);
// A swatch that opens a picker, for 3 or 4 channels.
bool ui_color(const char *name, double *channels, int count);
// `chosen` may be -1, and `otherwise` is then shown.
bool ui_menu(const char *name, const char *const *items, int count, int *chosen, const char *otherwise);
bool ui_switch(const char *name, bool *on);
// On for as long as it is pressed.
bool ui_trigger(const char *name, bool *on);
// A small button with an arrow that turns back. Returns whether it was clicked.
bool ui_reset_button(const char *name);

#ifdef __cplusplus
}
#endif
