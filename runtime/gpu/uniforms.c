#include "gpu/uniforms.h"

#include "base/hash.h"
#include "base/text.h"

#include <stdio.h>

// This stays off the root, so that no two values ever share a version.
static unsigned long changes;

size_t uniform_split_element(const char *name, char array_name[UNIFORM_MAX_NAME]) {
  enum { MAX_ELEMENT = 65535 };
  snprintf(array_name, UNIFORM_MAX_NAME, "%s", name);
  char *bracket = strrchr(array_name, '['), *end = NULL;
  unsigned long element = bracket ? strtoul(bracket + 1, &end, 10) : 0;
  if (!bracket || strcmp(end, "]") != 0 || element > MAX_ELEMENT) return 0;
  *bracket = '\0';
  return element;
}

uint64_t uniform_key(const char *name) { return hash_string(0, name) | 1; }

static void index_new_names(UniformSet *set) {
  enum { QUICKER_TO_SCAN = 16 };
  for (size_t i = set->by_name.count; set->count > QUICKER_TO_SCAN && i < set->count; i++)
    *map_slot(&set->by_name, uniform_key(set->items[i].name)) = (int)i;
}

Uniform *uniforms_find(const UniformSet *set, const char *name) {
  if (set->by_name.count) {
    int position = map_get(&set->by_name, uniform_key(name));
    return position < 0 ? NULL : &set->items[position];
  }
  ARRAY_EACH (uniform, *set)
    if (strcmp(uniform->name, name) == 0) return uniform;
  return NULL;
}

static Uniform *edit(UniformSet *set, const char *name) {
  objects_finish_deferred();
  Uniform *uniform = uniforms_find(set, name);
  if (!uniform) {
    ARRAY_PUSH(*set, (Uniform){.name = string_copy(name)});
    uniform = &ARRAY_LAST(*set);
    index_new_names(set);
  }
  uniform->version = ++changes;
  return uniform;
}

static void drop_resources(Uniform *uniform) {
  ARRAY_EACH (resource, uniform->resources) object_drop(*resource);
  ARRAY_FREE(uniform->resources);
}

void uniforms_put_numbers(UniformSet *set, const char *name, size_t first, const double *numbers,
                          size_t count) {
  Uniform *uniform = edit(set, name);
  drop_resources(uniform);
  while (uniform->numbers.count < first + count) ARRAY_PUSH(uniform->numbers, 0);
  if (count) memcpy(uniform->numbers.items + first, numbers, count * sizeof *numbers);
}

void uniforms_put_floats(UniformSet *set, const char *name, const float *floats, size_t count) {
  enum { CHUNK = 64 };
  double numbers[CHUNK];
  for (size_t first = 0; first < count; first += CHUNK) {
    size_t length = count - first < CHUNK ? count - first : CHUNK;
    for (size_t i = 0; i < length; i++) numbers[i] = floats[first + i];
    uniforms_put_numbers(set, name, first, numbers, length);
  }
}

void uniforms_put_resources(UniformSet *set, const char *name, size_t first, void *const *resources,
                            size_t count) {
  Uniform *uniform = edit(set, name);
  ARRAY_FREE(uniform->numbers);
  while (uniform->resources.count < first + count) ARRAY_PUSH(uniform->resources, NULL);
  for (size_t i = 0; i < count; i++) OBJECT_ASSIGN(uniform->resources.items[first + i], resources[i]);
}

void uniforms_put(UniformSet *set, const Uniform *uniform) {
  if (uniform->resources.count)
    uniforms_put_resources(set, uniform->name, 0, uniform->resources.items, uniform->resources.count);
  else
    uniforms_put_numbers(set, uniform->name, 0, uniform->numbers.items, uniform->numbers.count);
}

void uniforms_assign(UniformSet *set, const UniformSet *source) {
  uniforms_free(set);
  ARRAY_EACH (uniform, *source) uniforms_put(set, uniform);
}

void uniforms_free(UniformSet *set) {
  ARRAY_EACH (uniform, *set) drop_resources(uniform);
  uniforms_discard(set);
}

UniformSet uniforms_save(const UniformSet *set) {
  UniformSet saved = {0};
  ARRAY_EACH (uniform, *set) {
    Uniform copy = {.name = string_copy(uniform->name)};
    ARRAY_EACH (number, uniform->numbers) ARRAY_PUSH(copy.numbers, *number);
    ARRAY_EACH (resource, uniform->resources) ARRAY_PUSH(copy.resources, *resource);
    ARRAY_PUSH(saved, copy);
  }
  return saved;
}

void uniforms_discard(UniformSet *set) {
  ARRAY_EACH (uniform, *set) {
    free(uniform->name);
    ARRAY_FREE(uniform->numbers);
    ARRAY_FREE(uniform->resources);
  }
  ARRAY_FREE(*set);
  map_free(&set->by_name);
}

size_t uniforms_bytes(const UniformSet *set) {
  size_t bytes = set->capacity * sizeof(Uniform);
  ARRAY_EACH (uniform, *set)
    bytes += (uniform->numbers.capacity + uniform->resources.capacity) * sizeof(double);
  return bytes;
}

uint64_t uniform_hash(const Uniform *uniform) {
  uint64_t hash = hash_string(0, uniform->name);
  hash = hash_bytes(hash, uniform->numbers.items, uniform->numbers.count * sizeof(double));
  ARRAY_EACH (resource, uniform->resources)
    if (*resource) hash = hash_bytes(hash, &((const Object *)*resource)->content_hash, sizeof(uint64_t));
  return hash;
}
