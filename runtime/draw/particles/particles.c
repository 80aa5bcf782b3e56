#include "draw/particles/particles.h"

#include "base/versions.h"
#include "gpu/device.h"

#include <math.h>

static void free_cpu(CpuStore *cpu) {
  ARRAY_FREE(cpu->places);
  ARRAY_FREE(cpu->motions);
  ARRAY_FREE(cpu->seeds);
}

static void let_go_of_objects(Particles *particles) {
  for (int i = 0; i < PART_COUNT; i++) object_drop(particles->parts[i]);
  uniforms_free(&particles->values);
  uniforms_free(&particles->later_values);
  store_free(&particles->gpu);
}

static void destroy(void *object) {
  Particles *particles = object;
  let_go_of_objects(particles);
  free_cpu(&particles->cpu);
  surface_free(&particles->surface);
  gpu_memory_charge(&particles->charged, 0);
}

static void **resource_in(const UniformSet *set, size_t *index) {
  ARRAY_EACH (value, *set) {
    if (*index < value->resources.count) return &value->resources.items[*index];
    *index -= value->resources.count;
  }
  return NULL;
}

static void **part(void *object, size_t index) {
  Particles *particles = object;
  if (index < PART_COUNT) return &particles->parts[index];
  index -= PART_COUNT;
  void **resource = resource_in(&particles->values, &index);
  return resource ? resource : resource_in(&particles->later_values, &index);
}

#define COPY_LAST(to, from, most)                                                                            \
  do {                                                                                                       \
    size_t kept = (from).count < (most) ? (from).count : (most);                                             \
    (to).count = 0;                                                                                          \
    if (kept)                                                                                                \
      memcpy(ARRAY_RESERVE(to, kept), (from).items + (from).count - kept, kept * ARRAY_ITEM_SIZE(to));       \
    (to).count = kept;                                                                                       \
  } while (0)

// As many as there is room for, the youngest.
static void copy_cpu(CpuStore *to, const CpuStore *from, size_t room) {
  COPY_LAST(to->places, from->places, room);
  COPY_LAST(to->motions, from->motions, room);
  COPY_LAST(to->seeds, from->seeds, room);
  to->keeps_seeds = from->keeps_seeds;
}

static void copy_stream(Particles *to, const Particles *from) {
  copy_cpu(&to->cpu, &from->cpu, (size_t)to->emitter.count);
  to->random = from->random;
  to->owed = from->owed;
  memcpy(to->last_position, from->last_position, sizeof to->last_position);
  to->was_streaming = from->was_streaming;
}

// It takes no references, and leaves the uniforms.
static void copy_all(Particles *to, const Particles *from) {
  to->emitter = from->emitter;
  to->chosen = from->chosen;
  memcpy(to->parts, from->parts, sizeof to->parts);
  to->start = from->start;
  to->parts_from_frames = from->parts_from_frames;
  store_copy(&to->gpu, &from->gpu);
  copy_stream(to, from);
}

static void discard(void *saved) {
  Particles *particles = saved;
  free_cpu(&particles->cpu);
  ARRAY_FREE(particles->gpu.slots);
  uniforms_discard(&particles->values);
  uniforms_discard(&particles->later_values);
  free(particles);
}

// A spare with more room than is needed would hold memory that no account shows.
static void *save(void *object, void *spare) {
  Particles *particles = object, *saved = spare;
  size_t count = particles->cpu.places.count;
  if (saved && (saved->cpu.places.capacity < count || saved->cpu.places.capacity > count + count / 16 ||
                store_exists(&saved->gpu))) {
    discard(saved);
    saved = NULL;
  }
  if (!saved) saved = memory_new(1, sizeof *saved);
  copy_all(saved, particles);
  saved->values = uniforms_save(&particles->values); // only a system on the GPU has any
  saved->later_values = uniforms_save(&particles->later_values);
  return saved;
}

static size_t charge_for(const Particles *particles, int count) {
  return (store_exists(&particles->gpu) ? sizeof(Lifespan) : sizeof(Particle)) * (size_t)count;
}

static void restore(void *object, void *contents) {
  Particles *particles = object, *saved = contents;
  for (int i = 0; i < PART_COUNT; i++) object_retain(saved->parts[i]);
  for (int i = 0; i < FIELD_COUNT; i++) object_retain(saved->gpu.fields[i]);
  let_go_of_objects(particles);
  copy_all(particles, saved);
  uniforms_assign(&particles->values, &saved->values);
  uniforms_assign(&particles->later_values, &saved->later_values);
  gpu_memory_charge(&particles->charged, charge_for(particles, particles->emitter.count));
}

static size_t weigh(const void *object) {
  const Particles *particles = object;
  return sizeof(Particle) * particles->cpu.places.count + sizeof(float) * particles->cpu.seeds.count +
         sizeof(Lifespan) * particles->gpu.slots.count;
}

const ObjectType PARTICLES_TYPE = {"particles", destroy, part,
                                   &(const Saver){save, restore, discard, .weigh = weigh}};

Particles *particles_new(uint64_t seed) {
  Particles *particles = object_new(&PARTICLES_TYPE, sizeof *particles);
  particles->random = seed;
  return particles;
}

void particles_keep_seeds(Particles *particles) {
  CpuStore *cpu = &particles->cpu;
  if (cpu->keeps_seeds) return;
  object_preserve(particles);
  cpu->keeps_seeds = true;
  for (size_t i = 0; i < cpu->places.count; i++) ARRAY_PUSH(cpu->seeds, particle_seed(particles->random, i));
}

static bool needs_gpu(const Particles *particles, const Emitter *emitter, const Shader *rule) {
  return store_exists(&particles->gpu) || particles->gpu.given_fields || rule || emitter->trail > 0 ||
         emitter->turbulence[0] != 0 || !isnan(emitter->floor);
}

static bool fit(Particles *particles, const Emitter *emitter, const Shader *rule, Error *error) {
  CpuStore *cpu = &particles->cpu;
  size_t count = (size_t)emitter->count, held = charge_for(particles, emitter->count);
  bool is_on_gpu = needs_gpu(particles, emitter, rule), was_on_gpu = store_exists(&particles->gpu);
  // A draw uploads the places as well.
  if (!is_on_gpu && held > particles->charged &&
      !gpu_memory_admit(held + sizeof(Float4) * count - particles->charged, error))
    return false;
  if (is_on_gpu && !store_fit(&particles->gpu, emitter, rule, error)) {
    if (was_on_gpu)
      store_fit(&particles->gpu, &particles->emitter, particles->parts[PART_RULE], &(Error){0});
    else
      store_free(&particles->gpu);
    return false;
  }
  if (cpu->places.count > count) cpu->places.count = cpu->motions.count = count;
  if (cpu->seeds.count > count) cpu->seeds.count = count;
  if (is_on_gpu && !was_on_gpu) {
    particles_keep_seeds(particles);
    for (size_t i = 0; i < cpu->places.count; i++)
      store_add(&particles->gpu,
                (Birth){{cpu->places.items[i], cpu->motions.items[i]}, .seed = cpu->seeds.items[i]},
                cpu->places.items[i][3]);
    store_flush(&particles->gpu);
    free_cpu(cpu);
  }
  gpu_memory_charge(&particles->charged, charge_for(particles, emitter->count));
  return true;
}

bool particles_fit(Particles *particles, Error *error) {
  return fit(particles, &particles->emitter, particles->parts[PART_RULE], error);
}

bool particles_configure(Particles *particles, const Emitter *emitter, void *const parts[PART_COUNT],
                         Error *error) {
  object_will_change(particles, emitter, sizeof *emitter);
  if (!fit(particles, emitter, parts[PART_RULE], error)) return false;
  bool is_start = objects_recording() || !particles->emitter.count;
  if (is_start) particles->start.emitter = *emitter;
  particles->emitter = *emitter;
  for (int i = 0; i < PART_COUNT; i++) {
    particles->parts_from_frames |= (unsigned)(!is_start && parts[i] != particles->parts[i]) << i;
    OBJECT_ASSIGN(particles->parts[i], parts[i]);
  }
  return true;
}

UniformSet *particles_begin_values(Particles *particles) {
  object_preserve(particles);
  return objects_recording() ? &particles->values : &particles->later_values;
}

// A sum, since a script's uniforms arrive in no fixed order.
void particles_end_values(Particles *particles) {
  uint64_t hash = 0;
  ARRAY_EACH (value, particles->values) hash += uniform_hash(value);
  object_record(particles, &hash, sizeof hash);
}

#define OPTIONS(first, last)                                                                                 \
  { offsetof(Emitter, first), offsetof(Emitter, last) + sizeof((Emitter){0}.last) - offsetof(Emitter, first) }
#define OPTION(name) OPTIONS(name, name)

static void keep_later_options(Particles *particles, const Particles *running) {
  static const struct {
    size_t offset, size;
  } EACH[] = {OPTION(count),
              OPTION(dimensions),
              OPTION(rate),
              OPTION(life),
              OPTION(speed),
              OPTION(shape),
              OPTION(position),
              OPTION(area),
              OPTION(gravity),
              OPTION(direction),
              OPTION(spread),
              OPTION(drag),
              OPTION(turbulence),
              OPTION(floor),
              OPTION(bounce),
              OPTIONS(size_stops, sizes),
              OPTIONS(color_stops, colors),
              OPTION(frames),
              OPTION(rotation),
              OPTION(spin),
              OPTION(scale),
              OPTION(stretch),
              OPTION(trail),
              OPTION(soft),
              OPTION(sorts)};
  for (size_t i = 0; i < COUNT_OF(EACH); i++) {
    size_t at = EACH[i].offset, size = EACH[i].size;
    if (memcmp((char *)&particles->start.emitter + at, (const char *)&running->start.emitter + at, size) == 0)
      memcpy((char *)&particles->emitter + at, (const char *)&running->emitter + at, size);
  }
  particles->chosen |= running->chosen;
  particles->parts_from_frames = running->parts_from_frames;
  for (int i = 0; i < PART_COUNT; i++)
    if (running->parts_from_frames >> i & 1) OBJECT_ASSIGN(particles->parts[i], running->parts[i]);
  ARRAY_EACH (value, running->later_values) {
    const Uniform *was = uniforms_find(&running->values, value->name),
                  *is = uniforms_find(&particles->values, value->name);
    if (was && is ? uniform_hash(was) == uniform_hash(is) : was == is)
      uniforms_put(&particles->later_values, value);
  }
}

bool particles_take_over(Particles *particles, const Particles *running) {
  if (particles->start.actions != running->start.actions ||
      particles->start.emitter.dimensions != running->start.emitter.dimensions)
    return false;
  object_preserve(particles);
  keep_later_options(particles, running);
  store_free(&particles->gpu);
  store_clone(&particles->gpu, &running->gpu);
  copy_stream(particles, running);
  // An edit of the position is no movement of the emitter.
  particles->was_streaming &= memcmp((void *)particles->emitter.position, (void *)running->emitter.position,
                                     sizeof running->emitter.position) == 0;
  Error unused;
  return particles_fit(particles, &unused);
}
