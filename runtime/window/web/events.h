// How the page tells the window what the user does.
#pragma once

// `kind` is an EventKind. `name` is a button's or a control's, and `y` a character or a controller's number.
void window_add_event(int kind, const char *name, double x, double y);
// This comes just before the keys that paste it.
void window_offer_clipboard(const char *text);
