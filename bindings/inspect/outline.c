#include "inspect/outline.h"

#include "base/memory.h"
#include "host/sources.h"
#include "lua/uses.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

// As in Draw, on_draw, love.draw or render.
static bool is_like_draw(const char *name) {
  static const char *const VERBS[] = {"draw", "render", "paint", "display"};
  name = use_last_part(name);
  if (strncasecmp(name, "on", 2) == 0) name += 2;
  name += strspn(name, "_");
  for (size_t i = 0; i < COUNT_OF(VERBS); i++)
    if (strcasecmp(name, VERBS[i]) == 0) return true;
  size_t length = strlen(name);
  return strchr("dD", name[0]) && length >= 3 && length <= 5 && strspn(name + 1, "rawRAW") == length - 1;
}

static void place(Definition *definition, const char *name, const char *file, int line) {
  snprintf(definition->name, sizeof definition->name, "%s", name + (name[0] == '.'));
  snprintf(definition->file, sizeof definition->file, "%s", file);
  definition->line = line;
}

// A module's local is its own business, but what it makes global is meant for the sketch.
static void note_definition(const Use *use, void *context) {
  SketchOutline *outline = context;
  if (!use->is_function || !use->is_top_level || !is_like_draw(use->name)) return;
  bool is_local = use->kind == USE_SET_LOCAL, is_draw = strcmp(use->name, "draw") == 0;
  bool is_global = !is_local && !strchr(use->name, '.'),
       is_main = strcmp(use->file, sources_main_path()) == 0;
  if (!(is_main || is_global) || (is_draw && is_global)) return;
  Definition *definition = is_draw ? &outline->local_draw : &outline->look_alike;
  if (!definition->line || (is_main && strcmp(definition->file, use->file) != 0))
    place(definition, use->name, use->file, use->line);
}

// One that another function uses is a helper, and was not meant for Luster to call.
static void forget_if_used(const Use *use, void *context) {
  SketchOutline *outline = context;
  if (use->is_top_level || (use->kind != USE_READ && use->kind != USE_READ_LOCAL)) return;
  if (use->kind == USE_READ_LOCAL && strcmp(use->name, "draw") == 0 &&
      strcmp(use->file, outline->local_draw.file) == 0)
    outline->local_draw.line = 0;
  if (strcmp(use->name, outline->look_alike.name) == 0) outline->look_alike.line = 0;
}

static void find_draw(lua_State *L, SketchOutline *outline) {
  lua_pushglobaltable(L);
  lua_pushliteral(L, "draw");
  outline->has_draw = lua_rawget(L, -2) != LUA_TNIL;
  lua_Debug info;
  if (lua_isfunction(L, -1)) {
    lua_pushvalue(L, -1);
    lua_getinfo(L, ">S", &info);
    if (info.source[0] == '@') place(&outline->draw, "draw", info.source + 1, info.linedefined);
  }
  lua_pop(L, 2);
}

void outline_sketch(lua_State *L, SketchOutline *outline) {
  *outline = (SketchOutline){.uses_gfx = uses_include(L, USE_READ, "gfx")};
  find_draw(L, outline);
  uses_visit(L, NULL, note_definition, outline);
  uses_visit(L, NULL, forget_if_used, outline);
}

typedef struct {
  int line;
  bool found;
} ZeroSearch;

static bool is_clear_color(const Use *literal) {
  size_t length = literal->length;
  if (literal->name[0] != '#' || (length != 5 && length != 9)) return false;
  return strcmp(literal->name + length - length / 4, length == 5 ? "0" : "00") == 0;
}

static void note_zero(const Use *use, void *context) {
  ZeroSearch *search = context;
  if (use->line == search->line)
    search->found |= use->kind == USE_LAST_ZERO || (use->kind == USE_STRING && is_clear_color(use));
}

bool outline_spells_zero_alpha(lua_State *L, const char *file, int line) {
  ZeroSearch search = {line, false};
  uses_visit(L, file, note_zero, &search);
  return search.found;
}
