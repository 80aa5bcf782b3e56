#include "inspect/browse.h"

#include "base/hash.h"
#include "base/path.h"
#include "base/utf8.h"
#include "host/environment.h"
#include "inspect/describe.h"
#include "inspect/keys.h"
#include "inspect/scope.h"

// A table with more keys than a page is shown as stretches, and those as stretches again.
enum { PAGE = 100, MAX_DEPTH = 40, VALUE_ROOM = 200, SLOTS_PER_LEVEL = 16 };

typedef struct {
  lua_State *L;
  const Map *flipped;
  Variables *rows;
} Browser;

typedef struct Parent {
  uint64_t path;
  int depth;
  const void *table; // or NULL
  const struct Parent *above;
} Parent;

// Where a table and the list of its keys are on the stack.
typedef struct {
  int index, keys;
} Table;

static int push_key(lua_State *L, const Table *table, size_t position) {
  return lua_rawgeti(L, table->keys, (lua_Integer)position + 1);
}

// Takes over the row's texts. `identity` tells it from its siblings. Returns whether it is open.
static bool add_row(const Browser *browser, Variable row, uint64_t identity, Parent *self) {
  row.path = self->path = hash_bytes(self->above->path, &identity, sizeof identity) << 1 | 1;
  row.depth = self->depth = self->above->depth + 1;
  row.can_open = row.can_open && row.depth < MAX_DEPTH && lua_checkstack(browser->L, SLOTS_PER_LEVEL);
  row.is_open = row.can_open && row.is_open != (map_get(browser->flipped, row.path) > 0);
  ARRAY_PUSH(*browser->rows, row);
  return row.is_open;
}

static bool lies_above(const Parent *parent, const void *table) {
  while (parent && parent->table != table) parent = parent->above;
  return parent != NULL;
}

static VariableKind kind_of(int type) {
  switch (type) {
  case LUA_TNUMBER: return VARIABLE_NUMBER;
  case LUA_TSTRING: return VARIABLE_STRING;
  case LUA_TTABLE: return VARIABLE_TABLE;
  case LUA_TFUNCTION: return VARIABLE_FUNCTION;
  default: return VARIABLE_OTHER;
  }
}

// NOLINTBEGIN(misc-no-recursion): it ends at MAX_DEPTH
static void add_contents(const Browser *browser, const Parent *parent);

// Pops the value, and takes over the name.
static void add_value(const Browser *browser, const Parent *parent, char *name, uint64_t identity) {
  lua_State *L = browser->L;
  Parent self = {.table = lua_istable(L, -1) ? lua_topointer(L, -1) : NULL, .above = parent};
  bool is_cycle = self.table && lies_above(parent, self.table);
  Text value = {0};
  if (is_cycle)
    text_add(&value, "(cycle)");
  else
    describe_value(L, -1, VALUE_ROOM, &value);
  bool has_metatable = self.table && lua_getmetatable(L, -1);
  lua_pop(L, has_metatable);
  Variable row = {name, value.chars, .kind = kind_of(lua_type(L, -1)),
                  .can_open = self.table && !is_cycle && (has_metatable || keys_count(L, -1, 1))};
  if (add_row(browser, row, identity, &self)) add_contents(browser, &self);
  lua_pop(L, 1);
}

static void add_field(const Browser *browser, const Parent *parent, const Table *table, size_t position) {
  Text name = {0};
  bool is_string = push_key(browser->L, table, position) == LUA_TSTRING;
  describe_key(browser->L, -1, &name);
  uint64_t identity = hash_string((uintptr_t)(is_string ? NULL : lua_topointer(browser->L, -1)), name.chars);
  lua_rawget(browser->L, table->index);
  add_value(browser, parent, name.chars, identity);
}

static char *stretch_name(lua_State *L, const Table *table, size_t first, size_t last) {
  Text name = {0};
  push_key(L, table, first);
  push_key(L, table, last);
  describe_key(L, -2, &name);
  text_add(&name, " … ");
  describe_key(L, -1, &name);
  lua_pop(L, 2);
  return name.chars;
}

static void add_fields(const Browser *browser, const Parent *parent, const Table *table, size_t first,
                       size_t end) {
  size_t step = 1;
  while (end - first > step * PAGE) step *= PAGE;
  for (size_t at = first; at < end; at += step) {
    size_t stop = at + step < end ? at + step : end;
    if (stop == at + 1) {
      add_field(browser, parent, table, at);
      continue;
    }
    Parent self = {.above = parent};
    Variable row = {stretch_name(browser->L, table, at, stop - 1), string_copy(""), .can_open = true};
    if (add_row(browser, row, at, &self)) add_fields(browser, &self, table, at, stop);
  }
}

// The table is on top.
static void add_contents(const Browser *browser, const Parent *parent) {
  lua_State *L = browser->L;
  int index = lua_gettop(L);
  add_fields(browser, parent, &(Table){index, index + 1}, 0, keys_push_list(L, index));
  lua_settop(L, index);
  if (lua_getmetatable(L, index)) add_value(browser, parent, string_copy("(metatable)"), UINT64_MAX);
}
// NOLINTEND(misc-no-recursion)

static const Parent ROOT = {.depth = -1};

static bool add_group(const Browser *browser, const char *name, const char *file, bool is_open,
                      Parent *self) {
  *self = (Parent){.above = &ROOT};
  Variable row = {string_copy(name), utf8_repair(path_name(file)), .can_open = true, .is_open = is_open};
  return add_row(browser, row, hash_string(hash_string(0, name), file), self);
}

static void add_locals(const Browser *browser, const Locals *locals, bool of_main_file) {
  Parent group;
  bool is_open = false;
  ARRAY_EACH (local, *locals) {
    if (scope_is_in_main_file(local) != of_main_file) continue;
    if (local == locals->items || strcmp(local[-1].file, local->file) != 0)
      is_open = add_group(browser, "Locals", local->file, of_main_file, &group);
    if (!is_open) continue;
    scope_push_local(browser->L, local);
    add_value(browser, &group, string_copy(local->name), hash_string(0, local->name));
  }
}

static void add_part(const Browser *browser, const char *name, int part) {
  Parent group;
  scope_push_own(browser->L, part);
  if (keys_count(browser->L, -1, 1) && add_group(browser, name, "", true, &group))
    add_contents(browser, &group);
  lua_pop(browser->L, 1);
}

void browse_variables(lua_State *L, const Map *flipped, Variables *rows) {
  const Browser browser = {L, flipped, rows};
  bool was_collecting = scope_hold_still(L);
  Locals locals = scope_locals(L);
  add_locals(&browser, &locals, true);
  add_part(&browser, "Globals", ENVIRONMENT_GLOBALS);
  add_part(&browser, "Modules", ENVIRONMENT_LOADED);
  add_locals(&browser, &locals, false);
  ARRAY_FREE(locals);
  scope_let_go(L, was_collecting);
}
