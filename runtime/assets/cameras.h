// The cameras that this run has opened. Each is opened once, however many textures show it.
#pragma once

#include "formats/video/camera.h"

// It lasts until a restart. NULL, after a warning, where there is none.
Camera *cameras_open(const char *name);
