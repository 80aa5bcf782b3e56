// Running the saved files, and merging what they build into the running sketch. A save is on trial until its
// first frame has run, and one that fails is undone by restoring a checkpoint.
#pragma once

#include "session/fault.h"

#include <lua.h>

typedef struct {
  const char *name; // of the file; NULL where it is a parameter that the top level reads that has changed
  bool is_repeated; // it has been applied before, at another moment of the run
  // NULL to read the files. Otherwise the top level runs from the loaded texts, which this may first change.
  void (*choose_texts)(lua_State *L);
} Save;

// Runs the top level with no state to keep.
bool reload_start(lua_State *L, Fault *fault);
// Whether a top level has run to its end, so that there is state to keep.
bool reload_has_state(void);
// A save that fails here has left no trace. Otherwise it is merged, and on trial.
bool reload_try(lua_State *L, const Save *save, Fault *fault);
// False too once a checkpoint from outside the trial has been restored.
bool reload_on_trial(void);
// Ends the trial, if there is one: keeps the save and reports it, or puts everything back.
void reload_settle(lua_State *L, bool is_kept);
// Call it before closing the Lua state.
void reload_close(lua_State *L);
