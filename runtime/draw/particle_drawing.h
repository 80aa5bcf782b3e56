// Drawing particles, as squares that face the viewer.
#pragma once

#include "draw/particles.h"

// The range must lie among the particles alive.
void draw_particles(Particles *particles, int first, int count);
