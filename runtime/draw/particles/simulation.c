#include "draw/particles/simulation.h"

#include "base/hash.h"

#include <math.h>

const char *const TRAIT_NAMES[] = {"position", "velocity", "color", "size", "data",
                                   "life",     "age",      "seed",  NULL};
const int TRAIT_WIDTHS[] = {3, 3, 4, 1, 4, 1, 1, 1};

static void record_action(Particles *particles, const void *bytes, size_t size) {
  object_record(particles, bytes, size);
  if (objects_recording()) particles->start.actions = hash_bytes(particles->start.actions, bytes, size);
}

// Returns how many of `wanted` there is room for.
static size_t begin_births(Particles *particles, double wanted, Source *source) {
  size_t count =
      (size_t)fmin(wanted, (double)((size_t)particles->emitter.count - particles_count(particles)));
  if (count && particles->emitter.shape == EMIT_FROM_MESH && particles->parts[PART_SHAPE])
    surface_follow(&particles->surface, geometry_mesh(particles->parts[PART_SHAPE]));
  *source = source_of(&particles->emitter, &particles->surface, &particles->random);
  if (store_exists(&particles->gpu)) return count;
  ARRAY_RESERVE(particles->cpu.places, count);
  ARRAY_RESERVE(particles->cpu.motions, count);
  return count;
}

// It is to be `age` old at the end of an update of `seconds`. On the GPU that update has yet to move it.
static void add(Particles *particles, Birth *birth, double age, double seconds) {
  CpuStore *cpu = &particles->cpu;
  float rate = birth->particle.motion[3];
  if (!((float)age * rate < 1)) return;
  if (store_exists(&particles->gpu)) {
    birth->seed = particle_seed(particles->random, 0);
    birth->particle.place[3] = (float)(age - seconds) * rate;
    store_add(&particles->gpu, *birth, fmaxf(birth->particle.place[3] + rate * (float)seconds, 0));
    return;
  }
  if (age > 0) {
    Flight flight = flight_over(&particles->emitter, age);
    birth->particle = particle_after(birth->particle, &flight);
  }
  ARRAY_PUSH(cpu->places, birth->particle.place);
  ARRAY_PUSH(cpu->motions, birth->particle.motion);
  if (cpu->keeps_seeds) ARRAY_PUSH(cpu->seeds, particle_seed(particles->random, 0));
}

static void give_traits(Birth *birth, const Emitter *emitter, const float *const traits[GIVEN_TRAITS],
                        size_t index) {
  for (size_t i = 0; i < 3; i++) {
    if (traits[TRAIT_POSITION]) birth->particle.place[i] = traits[TRAIT_POSITION][3 * index + i];
    if (traits[TRAIT_VELOCITY]) birth->particle.motion[i] = traits[TRAIT_VELOCITY][3 * index + i];
  }
  if (traits[TRAIT_LIFE])
    birth->particle.motion[3] = 1 / fminf(fmaxf(traits[TRAIT_LIFE][index], 1e-6F), ENDLESS_LIFE);
  if (traits[TRAIT_COLOR])
    birth->color = float4_load(traits[TRAIT_COLOR] + 4 * index) - emitter_color(emitter, 0);
  if (traits[TRAIT_SIZE]) birth->size = traits[TRAIT_SIZE][index] - emitter_size(emitter, 0);
  if (traits[TRAIT_DATA]) birth->data = float4_load(traits[TRAIT_DATA] + 4 * index);
}

bool particles_emit(Particles *particles, const Burst *burst, Error *error) {
  _Static_assert((int)TRAIT_COLOR == FIELD_COLORS && (int)TRAIT_DATA == FIELD_DATA,
                 "these traits index their fields");
  object_will_change(particles, "", 0);
  record_action(particles, &burst->count, sizeof burst->count);
  for (Trait trait = 0; trait < (Trait)GIVEN_TRAITS; trait++) {
    if (!burst->traits[trait]) continue;
    record_action(particles, &trait, sizeof trait);
    record_action(particles, burst->traits[trait],
                  burst->count * (size_t)TRAIT_WIDTHS[trait] * sizeof(float));
    if (trait >= TRAIT_COLOR && trait <= TRAIT_DATA) particles->gpu.given_fields |= 1U << trait;
  }
  if (!particles_fit(particles, error)) return false;
  particles->emitter.rate = fmaxf(particles->emitter.rate, 0);
  Source source;
  for (size_t i = 0, count = begin_births(particles, (double)burst->count, &source); i < count; i++) {
    Birth birth = {.particle = source_draw(&source, particles->emitter.position)};
    give_traits(&birth, &particles->emitter, burst->traits, i);
    add(particles, &birth, 0, 0);
  }
  store_flush(&particles->gpu);
  return true;
}

static void move_and_bury(CpuStore *cpu, Flight flight) {
  Float4 *places = cpu->places.items, *motions = cpu->motions.items;
  size_t alive = 0, count = cpu->places.count, seeds = 0;
  for (size_t i = 0; i < cpu->seeds.count; i++) {
    cpu->seeds.items[seeds] = cpu->seeds.items[i];
    seeds += particle_after((Particle){places[i], motions[i]}, &flight).place[3] < 1;
  }
  for (size_t i = 0; i < count; i++) {
    Particle particle = particle_after((Particle){places[i], motions[i]}, &flight);
    places[alive] = particle.place;
    motions[alive] = particle.motion;
    alive += particle.place[3] < 1;
  }
  cpu->places.count = cpu->motions.count = alive;
  cpu->seeds.count = cpu->keeps_seeds ? alive : 0;
}

static double rate_of(const Emitter *emitter) {
  return emitter->rate >= 0 ? emitter->rate : 2.0 * emitter->count / (emitter->life[0] + emitter->life[1]);
}

// Each is born at its own moment, where the emitter was then.
static void stream(Particles *particles, double seconds) {
  const Emitter *emitter = &particles->emitter;
  double rate = rate_of(emitter), due = particles->owed + rate * seconds;
  double whole = floor(due + 1e-6); // sixty sixtieths must make one
  particles->owed = due - whole;
  // No rate keeps a system of endless lives full, so it fills at once.
  bool fills = emitter->rate < 0 && emitter->life[1] == ENDLESS_LIFE;
  const float *from = particles->was_streaming && seconds > 0 ? particles->last_position : emitter->position;
  Source source;
  for (size_t left = begin_births(particles, fills ? emitter->count : whole, &source);
       rate > 0 && left-- > 0;) {
    double age = fills ? seconds : fmax(particles->owed, 0) / rate + (double)left * (1 / rate);
    float position[3], back = seconds > 0 ? (float)fmin(age / seconds, 1) : 0;
    for (int i = 0; i < 3; i++) position[i] = emitter->position[i] + back * (from[i] - emitter->position[i]);
    add(particles, &(Birth){.particle = source_draw(&source, position)}, age, seconds);
  }
  memcpy(particles->last_position, emitter->position, sizeof emitter->position);
  particles->was_streaming = rate > 0;
}

bool particles_update(Particles *particles, double seconds, Error *error) {
  object_will_change(particles, "", 0);
  record_action(particles, &seconds, sizeof seconds);
  if (!store_exists(&particles->gpu)) {
    move_and_bury(&particles->cpu, flight_over(&particles->emitter, seconds));
    stream(particles, seconds);
    return true;
  }
  if (!particles_fit(particles, error)) return false; // a save of the rule may need other fields
  store_age(&particles->gpu, seconds);
  stream(particles, seconds);
  store_flush(&particles->gpu);
  UniformSet values = {0};
  uniforms_assign(&values, &particles->values);
  ARRAY_EACH (value, particles->later_values) uniforms_put(&values, value);
  bool stepped =
      store_step(&particles->gpu, &particles->emitter, particles->parts[PART_RULE], &values, seconds, error);
  uniforms_free(&values);
  return stepped;
}

static Float4 not_negative(Float4 value, int lane) {
  value[lane] = fmaxf(value[lane], 0);
  return value;
}

// `own` is what the trait's field holds, where it has one.
static Float4 trait_of(const Emitter *emitter, Trait trait, Particle particle, Float4 own) {
  float share = particle.place[3], life = 1 / particle.motion[3];
  switch (trait) {
  case TRAIT_POSITION: return particle.place;
  case TRAIT_VELOCITY: return particle.motion;
  case TRAIT_COLOR: return not_negative(emitter_color(emitter, share) + own, 3);
  case TRAIT_SIZE: return not_negative(emitter_size(emitter, share) + own, 0);
  case TRAIT_LIFE: return (Float4){life < ENDLESS_LIFE ? life : INFINITY};
  case TRAIT_AGE: return (Float4){share * life};
  default: return own;
  }
}

static void put_trait(float **values, Trait trait, Float4 value) {
  for (int i = 0; i < TRAIT_WIDTHS[trait]; i++) *(*values)++ = value[i];
}

static void read_gpu(const Particles *particles, Trait trait, float *values) {
  const GpuStore *store = &particles->gpu;
  StoreField field = trait == TRAIT_SEED                           ? FIELD_SEEDS
                     : trait >= TRAIT_COLOR && trait <= TRAIT_DATA ? (StoreField)trait
                                                                   : FIELD_MOTIONS;
  Float4 *places = store_read(store, FIELD_PLACES),
         *own = trait == TRAIT_POSITION ? places : store_read(store, field);
  for (size_t i = 0; i < store->slots.count; i++)
    if (store->slots.items[i].share < 1)
      put_trait(&values, trait, trait_of(&particles->emitter, trait, (Particle){places[i], own[i]}, own[i]));
  if (own != places) free(own);
  free(places);
}

void particles_read(Particles *particles, Trait trait, float *values) {
  object_note_read(particles);
  if (store_exists(&particles->gpu)) {
    read_gpu(particles, trait, values);
    return;
  }
  if (trait == TRAIT_SEED) particles_keep_seeds(particles);
  const CpuStore *cpu = &particles->cpu;
  for (size_t i = 0; i < cpu->places.count; i++)
    put_trait(&values, trait,
              trait_of(&particles->emitter, trait, (Particle){cpu->places.items[i], cpu->motions.items[i]},
                       (Float4){trait == TRAIT_SEED ? cpu->seeds.items[i] : 0}));
}
