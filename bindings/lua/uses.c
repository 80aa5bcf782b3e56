#include "lua/uses.h"

#include "lua/texts.h"

#include <lauxlib.h>
#include <string.h>

// The file's path and text are on top of the stack.
static void walk_file(lua_State *L, UseVisitor visit, void *context) {
  size_t size;
  const char *path = lua_tostring(L, -2), *text = lua_tolstring(L, -1, &size);
  if (luaL_loadbufferx(L, text, size, "=", "t") == LUA_OK) internals_visit_uses(L, path, visit, context);
  lua_pop(L, 1);
}

void uses_visit(lua_State *L, const char *path, UseVisitor visit, void *context) {
  texts_push(L);
  for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1))
    if (!path || strcmp(path, lua_tostring(L, -2)) == 0) walk_file(L, visit, context);
  lua_pop(L, 1);
}

typedef struct {
  UseKind kind;
  const char *name;
  bool found;
} Search;

static void search_for(const Use *use, void *context) {
  Search *search = context;
  search->found |= use->kind == search->kind && strcmp(use->name, search->name) == 0;
}

bool uses_include(lua_State *L, UseKind kind, const char *name) {
  Search search = {kind, name, false};
  uses_visit(L, NULL, search_for, &search);
  return search.found;
}

const char *use_last_part(const char *name) {
  const char *dot = strrchr(name, '.');
  return dot ? dot + 1 : name;
}
