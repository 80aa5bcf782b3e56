#include "sketch/versions.h"

#include "base/root.h"
#include "base/text.h"
#include "host/sources.h"
#include "lua/texts.h"

typedef struct {
  char *path, *text;
  size_t size;
} Source;

// Versions count from 1.
static struct {
  unsigned saves, last_good;
  char *saved_name;
  Verdict verdict;
  ARRAY(Source) good_sources;
  struct {
    unsigned tried, running;
  } sketch;
} versions;

static void free_sources(void) {
  ARRAY_EACH (source, versions.good_sources) {
    free(source->path);
    free(source->text);
  }
  ARRAY_FREE(versions.good_sources);
}

static void release(void) {
  free_sources();
  free(versions.saved_name);
}
ROOT_STATE(versions, LIFETIME_RUN, release)
ROOT_REWOUND_MEMBER(versions, sketch)

static unsigned newest(void) { return versions.saves + 1; }

bool versions_is_behind(void) {
  if (watch_changed(sources_watch())) {
    versions.saves++;
    versions.verdict = VERDICT_NONE;
    free(versions.saved_name);
    versions.saved_name = string_copy(watch_last_saved(sources_watch()));
  }
  return versions.sketch.tried != newest();
}

const char *versions_saved_name(void) {
  return versions.saved_name ? versions.saved_name : sources_main_path();
}

void versions_note_try(void) { versions.sketch.tried = newest(); }

Verdict versions_verdict(void) { return versions.verdict; }

void versions_judge(lua_State *L, bool good) {
  unsigned tried = versions.sketch.tried;
  if (tried == newest()) versions.verdict = good ? VERDICT_GOOD : VERDICT_BAD;
  if (!good || versions.last_good >= tried) return;
  versions.last_good = tried;
  free_sources();
  texts_push(L);
  for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1)) {
    if (lua_type(L, -2) != LUA_TSTRING || lua_type(L, -1) != LUA_TSTRING) continue;
    size_t size;
    const char *text = lua_tolstring(L, -1, &size);
    ARRAY_PUSH(versions.good_sources,
               (Source){string_copy(lua_tostring(L, -2)), memory_copy(text, size + 1), size});
  }
  lua_pop(L, 1);
}

void versions_note_running(Version version) {
  versions.sketch.running = version == VERSION_NEWEST ? newest() : versions.last_good;
}

bool versions_runs_last_tried(void) { return versions.sketch.running == versions.sketch.tried; }

bool versions_lags_last_good(void) { return versions.sketch.running < versions.last_good; }

void versions_load_last_good(lua_State *L) {
  texts_push(L);
  ARRAY_EACH (source, versions.good_sources) {
    lua_pushlstring(L, source->text, source->size);
    lua_setfield(L, -2, source->path);
  }
  lua_pop(L, 1);
}
