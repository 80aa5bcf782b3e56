// The calls in a Lua file's text, and which of them an edit has kept.
#pragma once

#include "base/array.h"

#include <stdint.h>

typedef struct {
  int line, token; // of the function's name
  uint64_t name;
} CallSite;

// All zeros has none.
typedef struct {
  ARRAY(CallSite) sites;
  ARRAY(uint64_t) sums; // a running hash of the tokens, from which any stretch's follows
} CallSites;

CallSites call_sites_find(const char *text);
void call_sites_free(CallSites *sites);

// The call of that name on the line which has `rank` others before it, or failing that one nearby. A NULL
// name fits any. -1 if the file has no calls.
int call_sites_at(const CallSites *sites, int line, const char *name, int rank);
// For each call of `before`, gives the one in `after` that it has become, or -1. The caller frees the result.
int *call_sites_match(const CallSites *before, const CallSites *after);
