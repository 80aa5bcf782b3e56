// The widgets of the inspector's own frame: the card that holds it, its tabs and its buttons.
#pragma once

#include <stdbool.h>

typedef enum {
  ICON_PLAY,
  ICON_PAUSE,
  ICON_STEP,
  ICON_STEP_BACK,
  ICON_RESTART,
  ICON_LOOP,
  ICON_REPLAY,
  ICON_SAVE,
  ICON_DOCK_LEFT,
  ICON_DOCK_RIGHT,
  ICON_CLOSE,
} UiIcon;

typedef struct {
  bool on_left;
  float width;  // em; the user drags its inner edge
  float bottom; // in window pixels, the furthest down that it may reach
} UiDock;

// The card is as tall as what it holds.
void ui_begin_dock(UiDock *dock);
void ui_end_dock(void);
// How many window pixels it takes from its side, with its margin.
float ui_dock_reach(void);

// `name` is for the control protocol.
bool ui_icon_button(UiIcon icon, const char *name, bool lit);
// Both start a new row where there is no room. The second goes on at that many em from the right end.
void ui_same_line_for_icon(void);
void ui_same_line_from_right(float width);
float ui_icon_width(void);
float ui_text_width(const char *text);
// Both take a list that ends with NULL, and return the one that was clicked, or -1.
int ui_menu_button(const char *name, const char *const *choices, int chosen, float width);
int ui_tabs(const char *const *titles, int chosen);
