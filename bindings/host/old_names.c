#include "host/old_names.h"

#include "base/memory.h"
#include "host/environment.h"
#include "host/modules.h"
#include "lua/uses.h"

#include <stdio.h>
#include <string.h>

typedef struct {
  const char *name, *advice;
} OldName;

static const char OPERATORS[] = "use the operators &, |, ~, << and >>";

static const OldName OLD_NAMES[] = {
    {"unpack", "use table.unpack"},
    {"loadstring", "use load"},
    {"setfenv", "use _ENV, or the fourth argument of load"},
    {"getfenv", "use _ENV or _G"},
    {"module", "put the functions in a local table, and return it"},
    {"newproxy", "use setmetatable on a table"},
    {"gcinfo", "use collectgarbage(\"count\")"},
    {"arg", "use {...} for a function's arguments, or --set for the command line's"},
    {"bit", OPERATORS},
    {"bit32", OPERATORS},
    {"jit", "leave out the code that uses it"},
    {"ffi", "use tables, or string.pack and string.unpack for binary data"},
    {"table.getn", "use the length operator, #t"},
    {"table.setn", "leave it out, since #t keeps count"},
    {"table.maxn", "use #t, or a loop over pairs(t)"},
    {"table.foreach", "use a loop over pairs(t)"},
    {"table.foreachi", "use a loop over ipairs(t)"},
    {"table.new", "use {}"},
    {"table.clear", "set each key of pairs(t) to nil"},
    {"math.pow", "use x ^ y"},
    {"math.atan2", "use math.atan(y, x)"},
    {"math.mod", "use math.fmod, or x % y"},
    {"math.log10", "use math.log(x, 10)"},
    {"math.ldexp", "use m * 2.0 ^ e"},
    {"math.frexp", "use math.floor(math.log(math.abs(x), 2)) + 1 for the exponent"},
    {"math.cosh", "use (math.exp(x) + math.exp(-x)) / 2"},
    {"math.sinh", "use (math.exp(x) - math.exp(-x)) / 2"},
    {"math.tanh", "use 1 - 2 / (math.exp(2 * x) + 1)"},
    {"string.gfind", "use string.gmatch"},
    {"string.buffer", "use table.concat"},
    {"debug.setfenv", "use _ENV, or the fourth argument of load"},
    {"debug.getfenv", "use _ENV or _G"},
    {"package.loaders", "use package.path or package.preload"},
    {"package.seeall", "put the functions in a local table, and return it"},
};

typedef struct {
  const Error *error;
  Culprit culprit;
  bool lacked[COUNT_OF(OLD_NAMES)];
  const OldName *found;
} Inquiry;

static const OldName *find(const Inquiry *inquiry, const char *name) {
  for (size_t i = 0; i < COUNT_OF(OLD_NAMES); i++)
    if (inquiry->lacked[i] && strcmp(OLD_NAMES[i].name, name) == 0) return &OLD_NAMES[i];
  return NULL;
}

// Some systems build Lua with a few of the old names.
static bool is_lacked(lua_State *L, const char *name) {
  int top = lua_gettop(L);
  const char *field = use_last_part(name);
  environment_push_template(L);
  if (field > name) {
    lua_pushlstring(L, name, (size_t)(field - name) - 1);
    lua_rawget(L, -2);
  }
  bool lacked = lua_getfield(L, -1, field) == LUA_TNIL;
  lua_settop(L, top);
  return lacked;
}

static void follow_use(const Use *use, void *context) {
  Inquiry *inquiry = context;
  const Error *error = inquiry->error;
  bool is_in_file = strcmp(use->file, error->file) == 0;
  bool is_named = strcmp(use_last_part(use->name), inquiry->culprit.name) == 0;
  bool is_local = inquiry->culprit.kind == CULPRIT_LOCAL;
  const OldName *old = NULL;
  if (use->kind == USE_READ && is_in_file && use->line == error->line &&
      (is_named || !inquiry->culprit.name[0]))
    old = find(inquiry, use->name);
  else if (is_named && (is_local ? use->kind == USE_SET_LOCAL && is_in_file : use->kind == USE_SET))
    old = find(inquiry, use->from);
  if (old) inquiry->found = old;
}

// A typed line has no file to look in, so there a field's own name must do.
static const OldName *find_by_message(const Inquiry *inquiry) {
  if (inquiry->culprit.kind == CULPRIT_GLOBAL) return find(inquiry, inquiry->culprit.name);
  if (inquiry->culprit.kind == CULPRIT_METHOD)
    return strcmp(inquiry->culprit.name, "gfind") == 0 ? find(inquiry, "string.gfind") : NULL;
  for (size_t i = 0; !inquiry->error->file[0] && i < COUNT_OF(OLD_NAMES); i++)
    if (inquiry->lacked[i] && strcmp(use_last_part(OLD_NAMES[i].name), inquiry->culprit.name) == 0)
      return &OLD_NAMES[i];
  return NULL;
}

bool old_names_explain(lua_State *L, Error *error) {
  Inquiry inquiry = {.error = error};
  for (size_t i = 0; i < COUNT_OF(OLD_NAMES); i++) inquiry.lacked[i] = is_lacked(L, OLD_NAMES[i].name);
  char module[96];
  if (sscanf(error->message, MODULE_NOT_FOUND_START "%95[^']", module) == 1) {
    inquiry.found = find(&inquiry, module);
  } else if (internals_blames_nil(error->message, &inquiry.culprit)) {
    inquiry.found = find_by_message(&inquiry);
    if (!inquiry.found) uses_visit(L, NULL, follow_use, &inquiry);
  }
  if (!inquiry.found) return false;
  error_at(error, error->file, error->line, "%s: %s is from older Lua or LuaJIT; in Lua 5.4, %s",
           error->message, inquiry.found->name, inquiry.found->advice);
  return true;
}
