#include "sketch/script.h"

#include "base/root.h"
#include "host/interpreter.h"
#include "inspect/browse.h"
#include "inspect/eval.h"
#include "inspect/holders.h"
#include "inspect/outline.h"
#include "lua/uses.h"

static struct { lua_State *lua; } script;
ROOT_STATE(script, LIFETIME_RUN, NULL)

void script_open(lua_State *L) { script.lua = L; }

bool script_quotes(const char *text) {
  Look *look = interpreter_begin_look(script.lua);
  bool found = uses_include(script.lua, USE_STRING, text);
  interpreter_end_look(look);
  return found;
}

static void list_variables(const Map *flipped, Variables *rows) {
  Look *look = interpreter_begin_look(script.lua);
  browse_variables(script.lua, flipped, rows);
  interpreter_end_look(look);
}

static void find_textures(TextureHolder report, void *context) {
  Look *look = interpreter_begin_look(script.lua);
  holders_find(script.lua, report, context);
  interpreter_end_look(look);
}

static Answer eval(const char *code, EvalStyle style) { return eval_line(script.lua, code, style); }

static void outline(SketchOutline *result) {
  Look *look = interpreter_begin_look(script.lua);
  outline_sketch(script.lua, result);
  interpreter_end_look(look);
}

static bool spells_zero_alpha(const char *file, int line) {
  Look *look = interpreter_begin_look(script.lua);
  bool spells = outline_spells_zero_alpha(script.lua, file, line);
  interpreter_end_look(look);
  return spells;
}

const Script SKETCH_SCRIPT = {
    interpreter_memory_used, list_variables, find_textures, eval, {outline, spells_zero_alpha}};
