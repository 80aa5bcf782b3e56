// Running the saved files, and merging what they build into the running sketch. A save is on trial until its
// first frame has run.
#pragma once

#include "reload/graph.h"
#include "session/fault.h"

#include <lua.h>

// Runs the top level with no state to keep.
bool reload_start(lua_State *L, Fault *fault);
// Whether a top level has run to its end, so that there is state to keep.
bool reload_has_state(void);
// What that top level built, whose objects are the running ones; NULL where there is no state.
const Graph *reload_graph(void);
// A save that fails here has touched nothing. Otherwise it is merged, and on trial. `saved` is NULL
// where no file was, but a parameter that the top level reads has changed.
bool reload_try(lua_State *L, const char *saved, Fault *fault);
bool reload_on_trial(void);
// Ends the trial, if there is one: keeps the save and reports it, or puts everything back.
void reload_settle(lua_State *L, bool keep);
// Call it before closing the Lua state.
void reload_close(lua_State *L);
