// A fast 64-bit hash for telling contents apart. Chain calls by passing the last result as `seed`.
#pragma once

#include <stddef.h>
#include <stdint.h>

uint64_t hash_bytes(uint64_t seed, const void *bytes, size_t size);
uint64_t hash_string(uint64_t seed, const char *string);
