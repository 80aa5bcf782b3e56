// The names that os/budget.h replaces.
#pragma once

#include "os/budget.h"

#define stopwatch_start budget_start
#define stopwatch_excuse() budget_pause(PAUSE_LOAD, 1)
#define stopwatch_resume(succeeded) budget_resume(PAUSE_LOAD, succeeded)
#define stopwatch_begin_drawing(calls) budget_pause(PAUSE_DRAW, calls)
#define stopwatch_end_drawing() budget_resume(PAUSE_DRAW, true)
