// Plays a shader that makes sound. Its samples are drawn a little ahead of the time, and kept until it or its
// parameters change.
#pragma once

#include "render/shader.h"

// Plays it in this frame.
bool sound_pass_play(const Effect *effect, Error *error);
