#include "host/sources.h"

#include "base/path.h"
#include "base/root.h"
#include "base/text.h"
#include "formats/lua/lexer.h"
#include "host/pasted.h"
#include "host/upvalues.h"
#include "lua/args.h"
#include "lua/texts.h"
#include "os/filesystem.h"
#include "tuning/parameters.h"

static struct {
  char *main_path, *folder;
  Watch watch;
  bool prefers_loaded;
} sources;

static void release(void) {
  free(sources.main_path);
  free(sources.folder);
  watch_free(&sources.watch);
}
ROOT_STATE(sources, LIFETIME_RUN, release)

void sources_open(const char *path) {
  if (sources.main_path) return; // a replay starts the same files again
  sources.main_path = path_is_folder(path) ? path_join(path, "main.lua") : string_copy(path);
  sources.folder = path_folder(sources.main_path);
}

const char *sources_main_path(void) { return sources.main_path; }

const char *sources_folder(void) { return sources.folder; }

Watch *sources_watch(void) { return &sources.watch; }

const char *sources_push_path(lua_State *L, const char *name) {
  name = path_skip_here(name);
  return lua_pushfstring(L, "%s%s", path_root_length(name) ? "" : sources.folder, name);
}

const char *arg_path(lua_State *L, int index) {
  const char *path = sources_push_path(L, arg_string(L, index));
  lua_replace(L, index);
  return path;
}

// Lua reads every kind of line ending as "\n", in strings too.
static size_t unify_line_endings(char *text, size_t size) {
  size_t kept = 0;
  for (size_t i = 0; i < size; i++)
    if (text[i] != '\r' || text[i + 1] != '\n') text[kept++] = (char)(text[i] == '\r' ? '\n' : text[i]);
  return kept;
}

static int push_blob(lua_State *L) {
  const Blob *blob = lua_touserdata(L, 1);
  const char *start = lexer_skip_preamble(blob->bytes);
  lua_pushlstring(L, start, blob->size - (size_t)(start - blob->bytes));
  return 1;
}

static bool push_contents(lua_State *L, const char *path) {
  Blob blob;
  Error error;
  if (!watch_read(&sources.watch, path, SOURCE_MAX_BYTES, &blob, &error)) {
    lua_pushfstring(L, "%s: %s", path, error.message);
    return false;
  }
  blob.size = unify_line_endings(blob.bytes, blob.size);
  blob.bytes[blob.size] = '\0';
  lua_pushcfunction(L, push_blob);
  lua_pushlightuserdata(L, &blob);
  bool pushed = lua_pcall(L, 1, 1, 0) == LUA_OK;
  free(blob.bytes);
  return pushed;
}

void sources_prefer_loaded(bool on) { sources.prefers_loaded = on; }

static bool push_preferred_text(lua_State *L, const char *path) {
  if (!sources.prefers_loaded) return false;
  texts_push(L);
  bool found = lua_getfield(L, -1, path) == LUA_TSTRING;
  lua_remove(L, -2);
  if (!found) lua_pop(L, 1);
  return found;
}

bool sources_has(lua_State *L, const char *path) {
  if (!push_preferred_text(L, path)) return path_is_file(path);
  lua_pop(L, 1);
  return true;
}

bool sources_load(lua_State *L, const char *path) {
  bool is_read = !push_preferred_text(L, path);
  if (is_read && !push_contents(L, path)) return false;
  texts_push(L);
  // An editor empties a file before writing it; running that would delete its variables.
  if (lua_rawlen(L, -2) == 0 && lua_getfield(L, -1, path) == LUA_TSTRING) lua_replace(L, -3);
  if (lua_isnil(L, -1)) lua_pop(L, 1);
  lua_pushvalue(L, -2);
  lua_setfield(L, -2, path);
  size_t size;
  const char *text = lua_tolstring(L, -2, &size);
  bool loaded = pasted_compile(L, text, size, lua_pushfstring(L, "@%s", path)) == COMPILED;
  if (loaded) upvalues_survey(L);
  if (loaded && is_read) parameters_note_script(path, watch_hash(&sources.watch, path));
  lua_replace(L, -4);
  lua_pop(L, 2);
  return loaded;
}

// The last occurrence that starts by `before_line`, or else the first; 0 for none.
static int line_of(const char *source, const char *text, int before_line) {
  int line = 1, best = 0;
  for (const char *match = source; *text && (match = strstr(match, text)); match++) {
    for (; source < match; source++) line += *source == '\n';
    if (best && line > before_line) break;
    best = line;
  }
  return best;
}

bool sources_find_text(lua_State *L, const char *text, Error *place) {
  texts_push(L);
  int line =
      lua_getfield(L, -1, place->file) == LUA_TSTRING ? line_of(lua_tostring(L, -1), text, place->line) : 0;
  lua_pop(L, 1);
  if (line) place->line = line;
  for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1))
    if (!line && (line = line_of(lua_tostring(L, -1), text, 0)))
      error_at(place, lua_tostring(L, -2), line, "%s", place->message);
  lua_pop(L, 1);
  return line > 0;
}
