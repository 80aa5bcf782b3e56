// Particles that live on the GPU, with a texel each in a few float textures. The processor knows only how
// old each is, and so which slots are free. A particle is uploaded once, when it is born.
#pragma once

#include "draw/particles/emitter.h"
#include "render/shader.h"

enum { STORE_WIDTH = 1024, TRAIL_LAYERS = 32 };

// The first five are in the order of a rule's outputs. Colours and sizes are added to the emitter's ramps. A
// trail has the places of earlier moments, in layers one above another.
typedef enum {
  FIELD_PLACES,
  FIELD_MOTIONS,
  FIELD_COLORS,
  FIELD_SIZES,
  FIELD_DATA,
  FIELD_SEEDS,
  FIELD_TRAILS,
  FIELD_COUNT
} StoreField;
extern const char *const FIELD_SAMPLERS[];

typedef struct {
  float share, rate; // as in Particle; the slot is free once the share reaches 1
} Lifespan;

// All zeros is an absent one.
typedef struct {
  Texture *fields[FIELD_COUNT]; // NULL where it is not needed
  ARRAY(Lifespan) slots;        // up to the last that is alive
  size_t alive, first_free;     // no slot before the second is free
  unsigned given_fields;        // a bit for each that some particle was born with
  bool has_mortals;
  int newest_layer;
  float layer_ages[TRAIL_LAYERS]; // in seconds
} GpuStore;

static inline bool store_exists(const GpuStore *store) { return store->fields[FIELD_PLACES] != NULL; }

// Makes, resizes and drops textures to suit. `rule` may be NULL.
bool store_fit(GpuStore *store, const Emitter *emitter, const Shader *rule, Error *error);
// The copy holds no references. With `to` all zeros or an earlier such copy.
void store_copy(GpuStore *to, const GpuStore *from);
// Gives an absent store textures of its own with the other's contents.
void store_clone(GpuStore *to, const GpuStore *from);
void store_free(GpuStore *store);

typedef struct {
  Particle particle; // a share below 0 is born part of the way through the next step
  Float4 color, data;
  float size, seed;
  float slot;
} Birth;

// Frees the slots of those that will not outlast the next step.
void store_age(GpuStore *store, double seconds);
// There must be room. `share` is what the particle's will be after any step that is under way.
void store_add(GpuStore *store, Birth birth, float share);
// Follows a run of those.
void store_flush(GpuStore *store);
// Moves every particle. `rule` may be NULL, and `values` are for its uniforms.
bool store_step(GpuStore *store, const Emitter *emitter, Shader *rule, UniformSet *values, double seconds,
                Error *error);
// How many layers it takes to reach back to the end of a trail.
int store_trail_segments(const GpuStore *store, const Emitter *emitter);
// A texel for each slot, for the caller to free. A field that is not there is zeros.
Float4 *store_read(const GpuStore *store, StoreField field);
// Gives each sampler its texture.
void store_put_fields(const GpuStore *store, UniformSet *values);
