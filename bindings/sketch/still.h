// A sketch that draws once, on a screen that is never cleared, has no later frame in which to show an edit.
// So a save runs it from nothing as far as its first frame, takes the picture, and puts all else back.
#pragma once

#include "gpu/texture.h"
#include "session/fault.h"

#include <lua.h>

// Call it after each good frame.
void still_note_frame(void);
// Whether the screen holds just what the top level and the first frame drew.
bool still_is_shown(void);
// Returns the picture that the saved files draw, or NULL where there is no call for one. A fault of their
// first frame fills in `fault`; one of their top level is left for the save to find.
Texture *still_draw(lua_State *L, lua_CFunction run_callbacks, Fault *fault);
// Takes the reference, and accepts NULL. With `is_wanted`, the picture goes on the screen.
void still_finish(Texture *picture, bool is_wanted);
