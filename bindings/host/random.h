// `math.random`. A fresh run draws from one stream. When a top level runs again, each call in it gets the
// numbers that it got before, and only new calls draw from the rest of that stream.
#pragma once

#include "host/random_tape.h"

#include <lua.h>
#include <stdbool.h>

void random_open(lua_State *L);

// These two bracket a top level, and nest. `salt` sets a late module's numbers apart from the main file's,
// which has 0. With `resume` false, the top level's stream becomes the running one.
void random_enter_top_level(lua_State *L, lua_Integer salt);
void random_leave_top_level(bool resume);
// Makes the next top level that of a fresh run.
void random_start_over(void);
// For code that runs twice, and should get the same numbers each time.
RandomState random_mark(void);
void random_go_back(RandomState mark);
