// Emitting, moving and reading a system's particles, wherever they live.
#pragma once

#include "draw/particles/particles.h"

// What a script can give a particle or read of it. The last two can only be read.
typedef enum {
  TRAIT_POSITION,
  TRAIT_VELOCITY,
  TRAIT_COLOR,
  TRAIT_SIZE,
  TRAIT_DATA,
  TRAIT_LIFE,
  TRAIT_AGE,
  TRAIT_SEED
} Trait;
enum { GIVEN_TRAITS = TRAIT_AGE };
// Indexed by Trait. The first is ended by NULL.
extern const char *const TRAIT_NAMES[];
extern const int TRAIT_WIDTHS[];

// A trait that is NULL comes from the emitter.
typedef struct {
  size_t count;
  const float *traits[GIVEN_TRAITS];
} Burst;

// Emits as many as there is room for.
bool particles_emit(Particles *particles, const Burst *burst, Error *error);
bool particles_update(Particles *particles, double seconds, Error *error);
// Fills `values` for each of those that are alive, in the order in which they are drawn.
void particles_read(Particles *particles, Trait trait, float *values);
