#include "host/random_chains.h"

#include "base/hash.h"
#include "base/text.h"
#include "lua/internals_calls.h"
#include "lua/texts.h"

enum { MOST_LEVELS = 32 };

static uint64_t key_of_place(Place place) { return ((uint64_t)place.file + 1) << 32 | (uint32_t)place.site; }

// NULL for a chunk that came from no file. Lua's table of texts keeps the result.
static const char *loaded_text(lua_State *L, const char *path) {
  texts_push(L);
  lua_getfield(L, -1, path);
  const char *text = lua_tostring(L, -1);
  lua_pop(L, 2);
  return text;
}

static int add_file(Chains *chains, const char *path, const char *text) {
  ARRAY_PUSH(chains->tape->files, (TapeFile){string_copy(path), string_copy(text)});
  ARRAY_PUSH(chains->files, (FileCalls){.sites = call_sites_find(text)});
  return (int)chains->files.count - 1;
}

// Where one of the last tape's places now is; its site is -1 if it is gone.
static Place moved(const Chains *chains, Place place) {
  const int *became = chains->files.items[place.file].became;
  return (Place){place.file, became ? became[place.site] : place.site};
}

static void match_file(Chains *chains, size_t file) {
  const char *before = chains->last->files.items[file].text;
  FileCalls *calls = &chains->files.items[file];
  free(calls->became);
  calls->became = NULL;
  if (strcmp(before, chains->tape->files.items[file].text) == 0) return;
  CallSites sites = call_sites_find(before);
  calls->became = call_sites_match(&sites, &calls->sites);
  call_sites_free(&sites);
}

// A module's new text is known only once it has been required, which may be after the first draws.
void chains_update(Chains *chains, lua_State *L) {
  bool changed = false;
  for (size_t i = 0; chains->last && i < chains->last->files.count; i++) {
    const TapeFile *last = &chains->last->files.items[i];
    const char *text = loaded_text(L, last->path);
    if (!text) text = last->text;
    if (i == chains->files.count) {
      add_file(chains, last->path, text);
    } else if (strcmp(text, chains->tape->files.items[i].text) != 0 && !chains->files.items[i].is_used) {
      free(chains->tape->files.items[i].text);
      chains->tape->files.items[i].text = string_copy(text);
      call_sites_free(&chains->files.items[i].sites);
      chains->files.items[i].sites = call_sites_find(text);
    } else {
      continue;
    }
    match_file(chains, i);
    changed = true;
  }
  if (!changed) return;
  chains->revision++;
  map_free(&chains->kept_places);
  ARRAY_EACH (place, chains->last->places)
    *map_slot(&chains->kept_places, key_of_place(moved(chains, *place))) = 1;
}

static int find_file(Chains *chains, lua_State *L, const char *path) {
  size_t file = 0;
  while (file < chains->files.count && strcmp(chains->tape->files.items[file].path, path) != 0) file++;
  if (file < chains->files.count && chains->files.items[file].is_used) return (int)file;
  const char *text = loaded_text(L, path);
  if (!text) return -1;
  chains_update(chains, L);
  if (file == chains->files.count) add_file(chains, path, text);
  chains->files.items[file].is_used = true;
  return (int)file;
}

// Lua knows a call's line and name, but not its column. So calls of one name on one line are taken to stand
// in the order in which they are first made.
static Place find_place(Chains *chains, lua_State *L, lua_Debug *caller, lua_Debug *callee) {
  lua_getinfo(L, "Sl", caller);
  lua_getinfo(L, "n", callee);
  Place place = {caller->source[0] == '@' ? find_file(chains, L, caller->source + 1) : -1, -1};
  if (place.file < 0) return place;
  uint64_t line = key_of_place((Place){place.file, caller->currentline});
  int rank = ++*map_slot(&chains->ranks, hash_string(line, callee->name ? callee->name : "") | 1);
  place.site = call_sites_at(&chains->files.items[place.file].sites, caller->currentline, callee->name, rank);
  return place;
}

static int add_chain(Chains *chains, const Place *places, int count) {
  Tape *tape = chains->tape;
  int *chain = map_slot(&chains->by_places, hash_bytes(0, places, (size_t)count * sizeof *places) | 1);
  if (*chain >= 0) return *chain;
  ARRAY_PUSH(tape->chains, (Chain){(int)tape->places.count, count});
  for (int i = 0; i < count; i++) ARRAY_PUSH(tape->places, places[i]);
  return *chain = (int)tape->chains.count - 1;
}

int chains_find(Chains *chains, lua_State *L) {
  uint64_t callers = internals_hash_callers(L, MOST_LEVELS) | 1;
  int chain = map_get(&chains->by_callers, callers), count = 0;
  if (chain >= 0) return chain;
  if (chains->revision == 0) chains_update(chains, L);
  Place places[MOST_LEVELS];
  lua_Debug callee, caller;
  lua_getstack(L, 0, &callee);
  for (int level = 1; level <= MOST_LEVELS && lua_getstack(L, level, &caller); level++, callee = caller) {
    uintptr_t address = (uintptr_t)internals_call_address(&caller);
    if (!address) continue;
    if (map_get(&chains->by_address, address) < 0) {
      ARRAY_PUSH(chains->addresses, find_place(chains, L, &caller, &callee));
      *map_slot(&chains->by_address, address) = (int)chains->addresses.count - 1;
    }
    places[count] = chains->addresses.items[map_get(&chains->by_address, address)];
    count += places[count].site >= 0;
    // A module that a frame first required runs again from elsewhere, so its own callers do not count.
    if (lua_getinfo(L, "S", &caller) && strcmp(caller.what, "main") == 0) break;
  }
  return *map_slot(&chains->by_callers, callers) = add_chain(chains, places, count);
}

static uint64_t extend(uint64_t key, Place place) { return hash_bytes(key, &place, sizeof place); }

uint64_t chains_key(const Chains *chains, int chain) {
  uint64_t key = 0;
  Chain stretch = chains->tape->chains.items[chain];
  for (int i = 0; i < stretch.count; i++) {
    Place place = chains->tape->places.items[stretch.first + i];
    if (map_get(&chains->kept_places, key_of_place(place)) >= 0) key = extend(key, place);
  }
  return key;
}

static int find_kept_places(const Chains *chains, int last_chain, Place places[MOST_LEVELS]) {
  Chain stretch = chains->last->chains.items[last_chain];
  int count = 0;
  for (int i = 0; i < stretch.count; i++) {
    places[count] = moved(chains, chains->last->places.items[stretch.first + i]);
    count += places[count].site >= 0;
  }
  return count;
}

ChainKey chains_last_key(const Chains *chains, int last_chain) {
  Place places[MOST_LEVELS];
  int count = find_kept_places(chains, last_chain, places);
  ChainKey key = {0, count < chains->last->chains.items[last_chain].count};
  for (int i = 0; i < count; i++) key.hash = extend(key.hash, places[i]);
  return key;
}

int chains_carry_over(Chains *chains, int last_chain) {
  Place places[MOST_LEVELS];
  return add_chain(chains, places, find_kept_places(chains, last_chain, places));
}

void chains_free(Chains *chains) {
  ARRAY_EACH (file, chains->files) {
    call_sites_free(&file->sites);
    free(file->became);
  }
  ARRAY_FREE(chains->files);
  ARRAY_FREE(chains->addresses);
  Map *maps[] = {&chains->by_callers, &chains->by_address, &chains->by_places, &chains->ranks,
                 &chains->kept_places};
  for (size_t i = 0; i < COUNT_OF(maps); i++) map_free(maps[i]);
}
