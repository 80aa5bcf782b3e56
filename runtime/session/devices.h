// `--devices` and `--device`: what can draw on this machine, and choosing one for a run with no window.
#pragma once

#include "base/error.h"
#include "window/context.h"

// Returns the exit status.
int devices_print(void);
// Opens the headless context on the first device that `choice` fits: a number, "software", or part of a
// renderer's name. NULL leaves the choice to the driver.
GlLoader devices_open(const char *choice, Error *error);
