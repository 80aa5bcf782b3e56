// Microphones. Each frame's analysis goes into the take, and a sketch gets it only as the take holds it.
#pragma once

#include "sound/analysis.h"

// An empty name is the system's default. `stand_in` is the analysis of the file that takes its place, or
// NULL. The result is good until the next frame. It is NULL while there is no such microphone, which is
// reported once.
const Analysis *microphone_analyse(const char *name, const Analysis *stand_in, bool opens_device);
// For the live loop: closes those that have not been read for a while.
void microphones_rest(void);
