#include "sketch/editions.h"

#include "base/root.h"
#include "base/text.h"
#include "host/sources.h"
#include "lua/texts.h"

typedef struct {
  char *path, *text;
  size_t size;
} Source;

// Editions count from 1.
static struct {
  unsigned saves, last_good;
  char *saved_name;
  Verdict verdict;
  ARRAY(Source) good_sources;
  struct {
    unsigned tried, running;
  } sketch;
} editions;

static void free_sources(void) {
  ARRAY_EACH (source, editions.good_sources) {
    free(source->path);
    free(source->text);
  }
  ARRAY_FREE(editions.good_sources);
}

static void release(void) {
  free_sources();
  free(editions.saved_name);
}
ROOT_STATE(editions, LIFETIME_RUN, release)
ROOT_REWOUND_MEMBER(editions, sketch)

static unsigned newest(void) { return editions.saves + 1; }

bool editions_is_behind(void) {
  if (watch_changed(sources_watch())) {
    editions.saves++;
    editions.verdict = VERDICT_NONE;
    free(editions.saved_name);
    editions.saved_name = string_copy(watch_last_saved(sources_watch()));
  }
  return editions.sketch.tried != newest();
}

const char *editions_saved_name(void) {
  return editions.saved_name ? editions.saved_name : sources_main_path();
}

void editions_note_try(void) { editions.sketch.tried = newest(); }

Verdict editions_verdict(void) { return editions.verdict; }

void editions_judge(lua_State *L, bool good) {
  unsigned tried = editions.sketch.tried;
  if (tried == newest()) editions.verdict = good ? VERDICT_GOOD : VERDICT_BAD;
  if (!good || editions.last_good >= tried) return;
  editions.last_good = tried;
  free_sources();
  texts_push(L);
  for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1)) {
    if (lua_type(L, -2) != LUA_TSTRING || lua_type(L, -1) != LUA_TSTRING) continue;
    size_t size;
    const char *text = lua_tolstring(L, -1, &size);
    ARRAY_PUSH(editions.good_sources,
               (Source){string_copy(lua_tostring(L, -2)), memory_copy(text, size + 1), size});
  }
  lua_pop(L, 1);
}

void editions_note_running(Edition edition) {
  editions.sketch.running = edition == EDITION_NEWEST ? newest() : editions.last_good;
}

bool editions_runs_last_tried(void) { return editions.sketch.running == editions.sketch.tried; }

bool editions_lags_last_good(void) { return editions.sketch.running < editions.last_good; }

void editions_load_last_good(lua_State *L) {
  texts_push(L);
  ARRAY_EACH (source, editions.good_sources) {
    lua_pushlstring(L, source->text, source->size);
    lua_setfield(L, -2, source->path);
  }
  lua_pop(L, 1);
}
