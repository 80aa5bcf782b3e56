// Finds the line that the script is on at each tick of a timer, for the Cost panel. A tick sets a hook that
// takes itself away, so the script runs at full speed in between.
#pragma once

#include <lua.h>

static const double SAMPLER_PERIOD = 0.001;

// The time to a call's first tick. It varies, or the start of a short call would never be sampled.
double sampler_first_delay(void);
// For the timer's signal handler.
void sampler_tick(lua_State *running);
// Comes when a thread stops running, since a hook that was left would pass for the watchdog's. Accepts NULL.
void sampler_leave(lua_State *thread);
