// A shader's contents in a checkpoint: its code, its values and its feedback.
#pragma once

#include "base/versions.h"

extern const Saver SHADER_SAVER;
