// A particle system's options, and the particles that they give birth to.
#pragma once

#include "base/float4.h"
#include "draw/particles/surface.h"

enum { PARTICLES_MAX_COUNT = 1 << 24, PARTICLES_MAX_STOPS = 16 };

// A life that never ends is this many seconds long, so that its share still tells the age.
static const float ENDLESS_LIFE = 0x1p60F;

typedef enum { EMIT_FROM_BOX, EMIT_FROM_SPHERE, EMIT_FROM_RING, EMIT_FROM_MESH } EmitterShape;

// No padding, so that its bytes can be hashed. Pairs hold the least and the most, unless they say otherwise.
typedef struct {
  int count;
  int dimensions; // 2 or 3
  float rate;     // below 0 to keep the system full until the first particles_emit
  float life[2], speed[2];
  EmitterShape shape;
  float position[3], area[3], gravity[3];
  float direction[3]; // zeros for outwards from the shape
  float spread, drag;
  float turbulence[2]; // its strength, and the size of its swirls
  float floor, bounce; // the first is NaN for none
  int size_stops;
  float sizes[PARTICLES_MAX_STOPS];
  int color_stops;
  float colors[PARTICLES_MAX_STOPS][4];
  int frames[2]; // columns and rows
  float rotation[2], spin[2], scale[2];
  float stretch, trail, soft;
  int sorts;
} Emitter;

typedef struct {
  Float4 place;  // x, y, z, and the share of its life that has passed
  Float4 motion; // velocity, and the share that passes in a second
} Particle;

// What a run of births has in common.
typedef struct {
  const Emitter *emitter;
  const Surface *surface; // for EMIT_FROM_MESH
  uint64_t *random;
  Float4 ahead, side, up; // the direction, and two more that are square to it and to each other
  float least_cosine;
} Source;

Source source_of(const Emitter *emitter, const Surface *surface, uint64_t *random);
// A newborn, with the emitter at `position`.
Particle source_draw(Source *source, const float position[3]);
// A number from 0 up to 1 that follows from the other two, and draws no random number.
float particle_seed(uint64_t random, size_t serial);

// The exact motion under gravity and drag over some time, so that paths do not depend on the frame rate.
typedef struct {
  Float4 travel, fall, keep, gain;
} Flight;

Flight flight_over(const Emitter *emitter, double seconds);

static inline Particle particle_after(Particle particle, const Flight *flight) {
  return (Particle){particle.place + particle.motion * flight->travel + flight->fall,
                    particle.motion * flight->keep + flight->gain};
}

// At a share of a life.
Float4 emitter_color(const Emitter *emitter, float share);
float emitter_size(const Emitter *emitter, float share);
// The uniforms of shaders/builtin/particle_ramps.glsl.
void emitter_put_ramps(const Emitter *emitter, UniformSet *values);
