// Drawing particles, as squares that face the viewer.
#pragma once

#include "draw/particles/particles.h"

// The range must lie among the particles alive.
bool draw_particles(Particles *particles, int first, int count, Error *error);
