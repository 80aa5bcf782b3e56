// A texture's contents in a checkpoint. They stay on the GPU.
#pragma once

#include "base/versions.h"

extern const Saver TEXTURE_SAVER;
