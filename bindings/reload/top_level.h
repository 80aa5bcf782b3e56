// One run of the sketch's top level, in a clean slate.
#pragma once

#include "session/fault.h"

#include <lua.h>

typedef enum {
  TOP_LEVEL_FIRST,
  TOP_LEVEL_NEW,
  TOP_LEVEL_REPEATED, // the same code has run before, so it prints and writes nothing
} TopLevel;

// Runs it in a new environment, which stays current even if it fails. A run that is not the first leaves the
// running random stream alone, and goes on to the modules that were required late.
bool top_level_run(lua_State *L, TopLevel kind, Fault *fault);
