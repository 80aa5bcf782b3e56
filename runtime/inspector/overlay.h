// What the window shows over the picture: the error display, short notices, and the progress of a recording
// or a seek.
#pragma once

#include "gpu/texture.h"

// Shows a notice for a few seconds, in place of any other.
void overlay_notify(const char *format, ...) PRINTF_LIKE(1);
// Whether that is the notice in view.
bool overlay_is_showing(const char *text);
// Whether a notice or the mark has changed since the last drawing.
bool overlay_needs_painting(void);
// How far down the inspector may reach and leave the error in view, in logical units.
float overlay_free_height(void);
// Returns `picture`, or a copy that the screen owns with those drawn over it.
Texture *overlay_draw(Texture *picture);
