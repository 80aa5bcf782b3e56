// A sketch that draws once, on a screen that is never cleared, has no later frame in which to show an edit.
// So a save runs it from nothing as far as its first frame, takes the picture, and puts all else back.
#pragma once

#include "session/fault.h"

#include <lua.h>

// Call it after each good frame.
void still_note_frame(void);
// Whether the screen holds just what the top level and the first frame drew.
bool still_is_shown(void);
// Follows a save's top level, and does nothing unless a still is shown. False if the first frame now fails.
bool still_redraw(lua_State *L, lua_CFunction run_callbacks, Fault *fault);
