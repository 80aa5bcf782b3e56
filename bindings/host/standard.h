// Lua's own libraries, adapted: no locale changes numbers, and every run of the top level sees the same
// random numbers and the same time. So does every export.
#pragma once

#include "render/frame.h"

#include <lua.h>
#include <stdbool.h>

void standard_open(lua_State *L);
// Whether `os.clock` now reads the system's. All else follows from the frames.
bool standard_clock_is_real(void);

// A clock that runs the same way each time.
typedef struct {
  double set_to, seconds;
  int readings;
} SteadyClock;

// What a top level displaces: the frame and its own clock.
typedef struct {
  Frame frame;
  SteadyClock clock;
} Moment;

// `salt` sets a late module's random numbers apart from the main file's, which has 0.
Moment standard_enter_top_level(lua_State *L, lua_Integer salt);
// With `restore_random` false, the top level's stream becomes the running one.
void standard_leave_top_level(const Moment *moment, bool restore_random);
