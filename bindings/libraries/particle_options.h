// Reading a particle system's options.
#pragma once

#include "draw/particles/particles.h"

#include <lua.h>

// Applies the table at `argument` to the system at `system`, over the defaults if it is new.
void arg_configure_particles(lua_State *L, int system, int argument);
// A system becomes 3D when it is given such positions, and its defaults follow.
bool particles_make_3d(Particles *particles, Error *error);
