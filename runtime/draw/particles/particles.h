// A particle system. It runs on the processor, with one vector operation for each particle, until it needs
// something that only the GPU's store does.
#pragma once

#include "draw/particles/gpu_store.h"

// The objects that a script gives a system. Any may be NULL, and the two meshes may be models.
typedef enum { PART_TEXTURE, PART_MESH, PART_SHAPE, PART_RULE, PART_COUNT } ParticlePart;

// Those that are alive on the processor, the oldest first.
typedef struct {
  ARRAY(Float4) places, motions;
  ARRAY(float) seeds; // empty until something asks for them
  bool keeps_seeds;
} CpuStore;

typedef struct {
  Object object;
  Emitter emitter;
  unsigned chosen; // the binding's record of the options given so far
  void *parts[PART_COUNT];
  UniformSet values, later_values; // for the rule, from the top level and from frames
  CpuStore cpu;
  GpuStore gpu;
  Surface surface; // a cache
  uint64_t random;
  double owed;            // the fraction of a particle that the rate has yet to emit
  float last_position[3]; // the emitter's at the last update
  bool was_streaming;     // in that update
  size_t charged;
  // As the top level left it, or as it was made where that was in a frame.
  struct {
    Emitter emitter;
    uint64_t actions; // identifies the calls that emitted and updated
  } start;
  unsigned parts_from_frames; // a bit for each
} Particles;

extern const ObjectType PARTICLES_TYPE;

// Empty until it is configured. The caller owns the reference.
Particles *particles_new(uint64_t seed);
// Forces and looks apply to the particles alive; the rest to those yet to come.
bool particles_configure(Particles *particles, const Emitter *emitter, void *const parts[PART_COUNT],
                         Error *error);
// These bracket a change to the rule's uniforms, which goes into the set that the first returns.
UniformSet *particles_begin_values(Particles *particles);
void particles_end_values(Particles *particles);
// Moves it to the GPU if its options need that, and fits the store there to them.
bool particles_fit(Particles *particles, Error *error);
// For a system that a save has made with other options: carries on with the particles that are alive, and
// with the options that frames have set and the save has not changed. False where it must start over.
bool particles_take_over(Particles *particles, const Particles *running);
// Gives those on the processor seeds, from now on.
void particles_keep_seeds(Particles *particles);

static inline size_t particles_count(const Particles *particles) {
  return store_exists(&particles->gpu) ? particles->gpu.alive : particles->cpu.places.count;
}
