#include "sketch/revisions.h"

#include "base/root.h"
#include "base/text.h"
#include "host/sources.h"
#include "lua/texts.h"

typedef struct {
  char *path, *text;
  size_t size;
} Source;

// Revisions count from 1.
static struct {
  unsigned saves, last_good;
  char *saved_name;
  Verdict verdict;
  ARRAY(Source) good_sources;
  struct {
    unsigned tried, running;
  } sketch;
} revisions;

static void free_sources(void) {
  ARRAY_EACH (source, revisions.good_sources) {
    free(source->path);
    free(source->text);
  }
  ARRAY_FREE(revisions.good_sources);
}

static void release(void) {
  free_sources();
  free(revisions.saved_name);
}
ROOT_STATE(revisions, LIFETIME_RUN, release)
ROOT_REWOUND_MEMBER(revisions, sketch)

static unsigned newest(void) { return revisions.saves + 1; }

bool revisions_is_behind(void) {
  if (watch_changed(sources_watch())) {
    revisions.saves++;
    revisions.verdict = VERDICT_NONE;
    free(revisions.saved_name);
    revisions.saved_name = string_copy(watch_last_saved(sources_watch()));
  }
  return revisions.sketch.tried != newest();
}

const char *revisions_saved_name(void) {
  return revisions.saved_name ? revisions.saved_name : sources_main_path();
}

void revisions_note_try(void) { revisions.sketch.tried = newest(); }

Verdict revisions_verdict(void) { return revisions.verdict; }

void revisions_judge(lua_State *L, bool good) {
  unsigned tried = revisions.sketch.tried;
  if (tried == newest()) revisions.verdict = good ? VERDICT_GOOD : VERDICT_BAD;
  if (!good || revisions.last_good >= tried) return;
  revisions.last_good = tried;
  free_sources();
  texts_push(L);
  for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1)) {
    if (lua_type(L, -2) != LUA_TSTRING || lua_type(L, -1) != LUA_TSTRING) continue;
    size_t size;
    const char *text = lua_tolstring(L, -1, &size);
    ARRAY_PUSH(revisions.good_sources,
               (Source){string_copy(lua_tostring(L, -2)), memory_copy(text, size + 1), size});
  }
  lua_pop(L, 1);
}

void revisions_note_running(Revision revision) {
  revisions.sketch.running = revision == REVISION_NEWEST ? newest() : revisions.last_good;
}

bool revisions_runs_last_tried(void) { return revisions.sketch.running == revisions.sketch.tried; }

bool revisions_lags_last_good(void) { return revisions.sketch.running < revisions.last_good; }

void revisions_load_last_good(lua_State *L) {
  texts_push(L);
  ARRAY_EACH (source, revisions.good_sources) {
    lua_pushlstring(L, source->text, source->size);
    lua_setfield(L, -2, source->path);
  }
  lua_pop(L, 1);
}
