// Named uniform values, kept apart from any program so that they outlive it.
#pragma once

#include "base/array.h"
#include "base/map.h"
#include "gpu/texture.h"

typedef struct {
  char *name;
  ARRAY(double) numbers;
  ARRAY(void *) resources; // textures or buffers: holds a reference to each; an element may be NULL
  Sampling sampling;
  unsigned long version; // differs after every change, and between values
} Uniform;

// All zeros is an empty set.
typedef struct {
  Uniform *items;
  size_t count, capacity;
  Map by_name; // positions in `items`; empty while they are few
} UniformSet;

enum { UNIFORM_MAX_NAME = 256 };

// Splits "name[2]" into "name" and 2. Any other name is its own element 0.
size_t uniform_split_element(const char *name, char array_name[UNIFORM_MAX_NAME]);

// A name as the key of a Map.
uint64_t uniform_key(const char *name);
Uniform *uniforms_find(const UniformSet *set, const char *name);
// Both write from element `first` on, and pad up to it with zeros.
void uniforms_put_numbers(UniformSet *set, const char *name, size_t first, const double *numbers,
                          size_t count);
void uniforms_put_resources(UniformSet *set, const char *name, size_t first, void *const *resources,
                            size_t count);
// From element 0 on.
void uniforms_put_floats(UniformSet *set, const char *name, const float *floats, size_t count);
// These two copy, from another set.
void uniforms_put(UniformSet *set, const Uniform *uniform);
void uniforms_assign(UniformSet *set, const UniformSet *source);
void uniforms_free(UniformSet *set);
// A copy that holds no references, for a checkpoint. uniforms_discard frees it.
UniformSet uniforms_save(const UniformSet *set);
void uniforms_discard(UniformSet *set);
size_t uniforms_bytes(const UniformSet *set);
// Identifies the value, counting a texture by its content hash.
uint64_t uniform_hash(const Uniform *uniform);
