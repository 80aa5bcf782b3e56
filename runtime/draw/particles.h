// A particle system, simulated on the CPU with one vector operation for each particle.
#pragma once

#include "base/array.h"
#include "base/float4.h"
#include "gpu/buffer.h"
#include "gpu/texture.h"

enum { PARTICLES_MAX_COUNT = 1 << 24, PARTICLES_MAX_STOPS = 16 };

// No padding, so that its bytes can be hashed. Pairs hold the least and the most.
typedef struct {
  int count;
  int dimensions; // 2 or 3
  float rate;     // below 0 to keep the system full until the first particles_emit
  float life[2], speed[2];
  float position[3], area[3], direction[3], gravity[3];
  float spread, drag;
  int size_stops;
  float sizes[PARTICLES_MAX_STOPS];
  int color_stops;
  float colors[PARTICLES_MAX_STOPS][4];
} Emitter;

typedef struct {
  Object object;
  Emitter emitter;
  unsigned chosen;       // the binding's record of the options given so far
  Texture *texture;      // or NULL
  ARRAY(Float4) places;  // x, y, z, and the share of its life that has passed; the oldest first
  ARRAY(Float4) motions; // velocity, and the share that passes in a second
  uint64_t random;
  double owed; // the fraction of a particle that the rate has yet to emit
  size_t charged;
  // As the top level left it, or as it was made where that was in a frame.
  struct {
    Emitter emitter;
    uint64_t actions; // identifies the calls that emitted and updated
  } start;
  bool frames_chose_texture;
} Particles;

extern const ObjectType PARTICLES_TYPE;

// Empty until it is configured. The caller owns the reference.
Particles *particles_new(uint64_t seed);
// Gravity, drag, sizes and colours apply to the particles alive; the rest to those yet to come.
bool particles_configure(Particles *particles, const Emitter *emitter, Texture *texture, Error *error);
// Emits as many of `count` as there is room for.
void particles_emit(Particles *particles, int count);
void particles_update(Particles *particles, double seconds);
// For a system that a save has made with other options: carries on with the particles that are alive, and
// with the options that frames have set and the save has not changed. False where it must start over.
bool particles_take_over(Particles *particles, const Particles *running);
