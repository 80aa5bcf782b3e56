#include "host/sources.h"

#include "base/path.h"
#include "base/text.h"
#include "host/pasted.h"
#include "lua/args.h"
#include "reload/bytecode.h"
#include "tuning/parameters.h"

static char *main_path, *folder;
static Watch watch;

void sources_push_texts(lua_State *L) { luaL_getsubtable(L, LUA_REGISTRYINDEX, "luster.sources"); }

void sources_open(const char *path) {
  main_path = path_is_folder(path) ? path_join(path, "main.lua") : string_copy(path);
  folder = path_folder(main_path);
}

void sources_close(void) {
  free(main_path);
  free(folder);
  watch_free(&watch);
}

const char *sources_main_path(void) { return main_path; }

Watch *sources_watch(void) { return &watch; }

const char *sources_push_path(lua_State *L, const char *name) {
  while (string_starts_with(name, "./")) name += 2;
  return lua_pushfstring(L, "%s%s", name[0] == '/' ? "" : folder, name);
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
  const char *start = string_skip_bom(blob->bytes);
  if (start[0] == '#') start += strcspn(start, "\n"); // as in "#!/usr/bin/env luster"
  lua_pushlstring(L, start, blob->size - (size_t)(start - blob->bytes));
  return 1;
}

static bool push_contents(lua_State *L, const char *path) {
  Blob blob;
  Error error;
  if (!watch_read(&watch, path, SOURCE_MAX_BYTES, &blob, &error)) {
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

bool sources_load(lua_State *L, const char *path) {
  if (!push_contents(L, path)) return false;
  sources_push_texts(L);
  // An editor empties a file before writing it; running that would delete its variables.
  if (lua_rawlen(L, -2) == 0 && lua_getfield(L, -1, path) == LUA_TSTRING) lua_replace(L, -3);
  if (lua_isnil(L, -1)) lua_pop(L, 1);
  lua_pushvalue(L, -2);
  lua_setfield(L, -2, path);
  size_t size;
  const char *text = lua_tolstring(L, -2, &size);
  bool loaded = pasted_compile(L, text, size, lua_pushfstring(L, "@%s", path)) == COMPILED;
  if (loaded) bytecode_survey(L);
  if (loaded) parameters_note_script(path, watch_hash(&watch, path));
  lua_replace(L, -4);
  lua_pop(L, 2);
  return loaded;
}

static bool is_called(const char *path, const char *short_name) {
  if (strcmp(path, short_name) == 0) return true;
  size_t length = strlen(path), tail = strlen(short_name) - 3;
  return string_starts_with(short_name, "...") && length > tail &&
         strcmp(path + length - tail, short_name + 3) == 0;
}

const char *sources_find_path(lua_State *L, const char *short_name) {
  const char *found = NULL;
  sources_push_texts(L);
  for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1))
    if (is_called(lua_tostring(L, -2), short_name)) found = lua_tostring(L, -2);
  lua_pop(L, 1);
  return found;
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
  sources_push_texts(L);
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
