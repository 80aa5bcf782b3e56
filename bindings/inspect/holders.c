#include "inspect/holders.h"

#include "base/map.h"
#include "host/environment.h"
#include "inspect/describe.h"
#include "inspect/scope.h"
#include "lua/box.h"

enum { MAX_TABLES = 500, MAX_FIELDS = 256, MAX_DEPTH = 4 };

typedef struct {
  char *name;
  int depth;
} Place;

// The tables still to search lie on Lua's stack, from `first` up.
typedef struct {
  lua_State *L;
  int first;
  ARRAY(Place) places;
  Map seen;
  TextureHolder report;
  void *context;
} Search;

static const Texture *to_texture(lua_State *L) {
  const Handle *box = box_test(L, -1);
  return box && box->type == &TEXTURE_TYPE ? box->object : NULL;
}

static bool is_worth_naming(const Search *search, int depth) {
  if (!lua_istable(search->L, -1)) return to_texture(search->L) != NULL;
  return depth < MAX_DEPTH && search->places.count < MAX_TABLES &&
         map_get(&search->seen, (uintptr_t)lua_topointer(search->L, -1)) < 0;
}

// Pops such a value, and takes over its name.
static void take(Search *search, Place place) {
  lua_State *L = search->L;
  if (lua_istable(L, -1)) {
    *map_slot(&search->seen, (uintptr_t)lua_topointer(L, -1)) = 1;
    lua_replace(L, search->first + (int)search->places.count);
    ARRAY_PUSH(search->places, place);
    return;
  }
  search->report(search->context, to_texture(L), place.name);
  free(place.name);
  lua_pop(L, 1);
}

static char *field_name(lua_State *L, const char *table) {
  Text key = {0};
  describe_key(L, -2, &key);
  char *name = string_format("%s%s%s", table, *table && key.chars[0] != '[' ? "." : "", key.chars);
  free(key.chars);
  return name;
}

static void search_table(Search *search, size_t number) {
  lua_State *L = search->L;
  int top = lua_gettop(L), table = search->first + (int)number;
  Place place = search->places.items[number];
  lua_pushnil(L);
  for (int field = 0; field < MAX_FIELDS && lua_next(L, table); field++) {
    if (is_worth_naming(search, place.depth + 1))
      take(search, (Place){field_name(L, place.name), place.depth + 1});
    else
      lua_pop(L, 1);
  }
  lua_settop(L, top);
}

void holders_find(lua_State *L, TextureHolder report, void *context) {
  if (!lua_checkstack(L, MAX_TABLES + LUA_MINSTACK)) return;
  bool was_collecting = graph_hold_still(L);
  Search search = {L, lua_gettop(L) + 1, .report = report, .context = context};
  lua_settop(L, search.first + MAX_TABLES);
  scope_push_own(L, ENVIRONMENT_GLOBALS);
  take(&search, (Place){string_copy(""), 0});
  Locals locals = scope_locals(L);
  ARRAY_EACH (local, locals) {
    scope_push_local(L, local);
    if (is_worth_naming(&search, 1))
      take(&search, (Place){string_copy(local->name), 1});
    else
      lua_pop(L, 1);
  }
  for (size_t i = 0; i < search.places.count; i++) search_table(&search, i);
  ARRAY_EACH (place, search.places) free(place->name);
  ARRAY_FREE(search.places);
  ARRAY_FREE(locals);
  map_free(&search.seen);
  lua_settop(L, search.first - 1);
  graph_carry_on(L, was_collecting);
}
