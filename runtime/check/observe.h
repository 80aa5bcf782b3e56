// What check follows in the renderer, while it examines a frame.
#pragma once

#include "render/observer.h"

extern const Observer CHECK_OBSERVER;
