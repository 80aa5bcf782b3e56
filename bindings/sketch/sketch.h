// A Lua sketch, as a client of the frame loop.
#pragma once

#include "session/client.h"

extern const Client SKETCH_CLIENT;
