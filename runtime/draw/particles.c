#include "draw/particles.h"

#include "base/hash.h"
#include "base/versions.h"
#include "gpu/device.h"

#include <math.h>

enum { BYTES_EACH = 3 * sizeof(Float4) }; // twice here, and once on the GPU

static void destroy(void *object) {
  Particles *particles = object;
  ARRAY_FREE(particles->places);
  ARRAY_FREE(particles->motions);
  object_drop(particles->texture);
  gpu_memory_charge(&particles->charged, 0);
}

static void **part(void *object, size_t index) {
  return index == 0 ? (void **)&((Particles *)object)->texture : NULL;
}

// As many as there is room for, the youngest.
static void copy_living(Particles *to, const Particles *from) {
  size_t count = from->places.count;
  if (count > (size_t)to->emitter.count) count = (size_t)to->emitter.count;
  to->places.count = to->motions.count = 0;
  ARRAY_RESERVE(to->places, count);
  ARRAY_RESERVE(to->motions, count);
  to->places.count = to->motions.count = count;
  if (count) {
    size_t first = from->places.count - count;
    memcpy(to->places.items, from->places.items + first, count * sizeof(Float4));
    memcpy(to->motions.items, from->motions.items + first, count * sizeof(Float4));
  }
  to->random = from->random;
  to->owed = from->owed;
}

// The texture is not retained.
static void copy_all(Particles *to, const Particles *from) {
  to->emitter = from->emitter;
  to->chosen = from->chosen;
  to->texture = from->texture;
  to->start = from->start;
  to->frames_chose_texture = from->frames_chose_texture;
  copy_living(to, from);
}

static void discard(void *saved) {
  Particles *particles = saved;
  ARRAY_FREE(particles->places);
  ARRAY_FREE(particles->motions);
  free(particles);
}

// A spare with more room than is needed would hold memory that no account shows.
static void *save(void *object, void *spare) {
  Particles *saved = spare;
  size_t count = ((Particles *)object)->places.count;
  if (saved && (saved->places.capacity < count || saved->places.capacity > count + count / 16)) {
    discard(saved);
    saved = NULL;
  }
  if (!saved) saved = memory_new(1, sizeof *saved);
  copy_all(saved, object);
  return saved;
}

static size_t charge_for(const Emitter *emitter) { return 2 * sizeof(Float4) * (size_t)emitter->count; }

static void restore(void *object, void *saved) {
  Particles *particles = object;
  OBJECT_ASSIGN(particles->texture, ((Particles *)saved)->texture);
  copy_all(particles, saved);
  gpu_memory_charge(&particles->charged, charge_for(&particles->emitter));
}

static size_t weigh(const void *particles) {
  return 2 * sizeof(Float4) * ((const Particles *)particles)->places.count;
}

const ObjectType PARTICLES_TYPE = {"particles", destroy, part,
                                   &(const Saver){save, restore, discard, .weigh = weigh}};

Particles *particles_new(uint64_t seed) {
  Particles *particles = object_new(&PARTICLES_TYPE, sizeof *particles);
  particles->random = seed;
  return particles;
}

bool particles_configure(Particles *particles, const Emitter *emitter, Texture *texture, Error *error) {
  size_t count = (size_t)emitter->count, held = charge_for(emitter);
  if (held > particles->charged && !gpu_memory_admit(BYTES_EACH * count - particles->charged, error))
    return false;
  object_will_change(particles, emitter, sizeof *emitter);
  gpu_memory_charge(&particles->charged, held);
  if (objects_recording() || !particles->emitter.count)
    particles->start.emitter = *emitter;
  else
    particles->frames_chose_texture |= texture != particles->texture;
  particles->emitter = *emitter;
  OBJECT_ASSIGN(particles->texture, texture);
  if (particles->places.count > count) particles->places.count = particles->motions.count = count;
  return true;
}

// From 0 up to 1: the top bits of a linear congruential generator, with Knuth's constants.
static float chance(Particles *particles) {
  particles->random = particles->random * 6364136223846793005U + 1442695040888963407U;
  return (float)(particles->random >> 40) / (1 << 24);
}

static float between(Particles *particles, const float range[2]) {
  return range[0] + (range[1] - range[0]) * chance(particles);
}

// The direction, and two more that are square to it and to each other.
typedef struct {
  Float4 ahead, side, up;
  float least_cosine;
} Cone;

static Cone cone_of(const Emitter *emitter) {
  const float *d = emitter->direction;
  float flat = hypotf(d[0], d[1]);
  Float4 side = flat > 0 ? (Float4){-d[1], d[0]} / flat : (Float4){1};
  Float4 up = {-d[2] * side[1], d[2] * side[0], d[0] * side[1] - d[1] * side[0]};
  return (Cone){{d[0], d[1], d[2]}, side, up, cosf(fminf(emitter->spread / 2, (float)M_PI))};
}

// Even over a fan in 2D, and over a cap of the sphere in 3D.
static Float4 random_direction(Particles *particles, const Cone *cone) {
  if (particles->emitter.dimensions == 2) {
    float angle = (chance(particles) - 0.5F) * fminf(particles->emitter.spread, 2 * (float)M_PI);
    return cone->ahead * cosf(angle) + cone->side * sinf(angle);
  }
  float cosine = between(particles, (float[]){cone->least_cosine, 1}),
        turn = 2 * (float)M_PI * chance(particles);
  float sine = sqrtf(fmaxf(1 - cosine * cosine, 0));
  return cone->ahead * cosine + (cone->side * cosf(turn) + cone->up * sinf(turn)) * sine;
}

// The exact motion under gravity and drag over some time, so that paths do not depend on the frame rate.
typedef struct {
  Float4 travel, fall; // place += motion * travel + fall
  Float4 keep, gain;   // motion = motion * keep + gain
} Step;

static Step step_over(const Emitter *emitter, double seconds) {
  double slowing = emitter->drag * seconds;
  float keep = (float)exp(-slowing),
        travel = (float)(slowing > 1e-9 ? -expm1(-slowing) / emitter->drag : seconds);
  float fall =
      (float)(slowing > 1e-4 ? (slowing + expm1(-slowing)) / pow(emitter->drag, 2) : seconds * seconds / 2);
  Float4 gravity = {emitter->gravity[0], emitter->gravity[1], emitter->gravity[2]};
  return (Step){
      {travel, travel, travel, (float)seconds}, gravity * fall, {keep, keep, keep, 1}, gravity * travel};
}

static void give_birth(Particles *particles, const Cone *cone, double age) {
  const Emitter *emitter = &particles->emitter;
  Float4 place = {0}, motion = random_direction(particles, cone);
  motion *= between(particles, emitter->speed);
  motion[3] = 1 / between(particles, emitter->life);
  for (int i = 0; i < 3; i++) place[i] = emitter->position[i] + (chance(particles) - 0.5F) * emitter->area[i];
  if (age > 0) {
    Step step = step_over(emitter, age);
    place += motion * step.travel + step.fall;
    motion = motion * step.keep + step.gain;
  }
  if (!(place[3] < 1)) return;
  ARRAY_PUSH(particles->places, place);
  ARRAY_PUSH(particles->motions, motion);
}

// The last is `age` old, and each one before it older by `interval`.
static void emit(Particles *particles, double count, double age, double interval) {
  size_t births = (size_t)fmin(count, (double)((size_t)particles->emitter.count - particles->places.count));
  ARRAY_RESERVE(particles->places, births);
  ARRAY_RESERVE(particles->motions, births);
  Cone cone = cone_of(&particles->emitter);
  while (births-- > 0) give_birth(particles, &cone, age + (double)births * interval);
}

static void begin_action(Particles *particles, const void *bytes, size_t size) {
  object_will_change(particles, bytes, size);
  if (objects_recording()) particles->start.actions = hash_bytes(particles->start.actions, bytes, size);
}

void particles_emit(Particles *particles, int count) {
  begin_action(particles, &count, sizeof count);
  particles->emitter.rate = fmaxf(particles->emitter.rate, 0);
  emit(particles, count, 0, 0);
}

static void move_and_bury(Particles *particles, Step step) {
  Float4 *places = particles->places.items, *motions = particles->motions.items;
  size_t alive = 0, count = particles->places.count;
  for (size_t i = 0; i < count; i++) {
    Float4 motion = motions[i], place = places[i] + motion * step.travel + step.fall;
    places[alive] = place;
    motions[alive] = motion * step.keep + step.gain;
    alive += place[3] < 1;
  }
  particles->places.count = particles->motions.count = alive;
}

void particles_update(Particles *particles, double seconds) {
  begin_action(particles, &seconds, sizeof seconds);
  const Emitter *emitter = &particles->emitter;
  move_and_bury(particles, step_over(emitter, seconds));
  double rate =
      emitter->rate >= 0 ? emitter->rate : 2.0 * emitter->count / (emitter->life[0] + emitter->life[1]);
  double due = particles->owed + rate * seconds, whole = floor(due + 1e-6); // sixty sixtieths must make one
  particles->owed = due - whole;
  if (rate > 0) emit(particles, whole, fmax(particles->owed, 0) / rate, 1 / rate);
}

#define OPTION(first, last)                                                                                  \
  { offsetof(Emitter, first), offsetof(Emitter, last) + sizeof((Emitter){0}.last) - offsetof(Emitter, first) }

bool particles_take_over(Particles *particles, const Particles *running) {
  static const struct {
    size_t offset, size;
  } OPTIONS[] = {OPTION(dimensions, dimensions),
                 OPTION(rate, rate),
                 OPTION(life, life),
                 OPTION(speed, speed),
                 OPTION(position, position),
                 OPTION(area, area),
                 OPTION(direction, direction),
                 OPTION(gravity, gravity),
                 OPTION(spread, spread),
                 OPTION(drag, drag),
                 OPTION(size_stops, sizes),
                 OPTION(color_stops, colors),
                 OPTION(count, count)};
  if (particles->start.actions != running->start.actions ||
      particles->start.emitter.dimensions != running->start.emitter.dimensions)
    return false;
  object_preserve(particles);
  for (size_t i = 0; i < COUNT_OF(OPTIONS); i++) {
    size_t at = OPTIONS[i].offset, size = OPTIONS[i].size;
    if (memcmp((char *)&particles->start.emitter + at, (const char *)&running->start.emitter + at, size) == 0)
      memcpy((char *)&particles->emitter + at, (const char *)&running->emitter + at, size);
  }
  particles->chosen |= running->chosen;
  particles->frames_chose_texture = running->frames_chose_texture;
  if (running->frames_chose_texture) OBJECT_ASSIGN(particles->texture, running->texture);
  gpu_memory_charge(&particles->charged, charge_for(&particles->emitter));
  copy_living(particles, running);
  return true;
}
