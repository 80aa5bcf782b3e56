// Lua's own libraries, adapted: paths and commands start at the sketch's folder, `os.exit` leaves cleanly, no
// locale changes numbers, and every run of the top level sees the same random numbers and the same time. So
// does every export.
#pragma once

#include "lua/internals.h"
#include "render/frame.h"

#include <lua.h>
#include <stdbool.h>
#include <stdint.h>

void standard_open(lua_State *L);

typedef struct {
  uint64_t words[RANDOM_STATE_WORDS];
} RandomState;

RandomState standard_random(void);
void standard_restore_random(const RandomState *random);

// A clock that runs the same way each time.
typedef struct {
  double set_to, seconds;
  int readings;
} SteadyClock;

// What a top level displaces: the frame, its own clock, and the running random stream.
typedef struct {
  Frame frame;
  SteadyClock clock;
  RandomState random;
} Moment;

// `salt` sets a late module's random numbers apart from the main file's, which has 0.
Moment standard_enter_top_level(lua_State *L, lua_Integer salt);
// With `restore_random` false, the top level's stream becomes the running one.
void standard_leave_top_level(const Moment *moment, bool restore_random);
