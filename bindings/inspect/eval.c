#include "inspect/eval.h"

#include "base/path.h"
#include "base/text.h"
#include "formats/lua/lexer.h"
#include "host/interpreter.h"
#include "host/pasted.h"
#include "host/report.h"
#include "host/watchdog.h"
#include "inspect/describe.h"
#include "inspect/scope.h"
#include "lua/internals.h"

#include <lauxlib.h>

enum { STRING_ROOM = 2000, MAX_RESULTS = 32, MAX_OUTPUT = 8000 };

static const char CHUNK_NAME[] = "=prompt", PLAIN_CHUNK_NAME[] = "=eval";

static Text *output; // of the line that is running

static void add_output(const char *chars) {
  if (output->length >= MAX_OUTPUT) return;
  text_append(output, chars, strnlen(chars, MAX_OUTPUT - output->length));
  if (output->length == MAX_OUTPUT) text_add(output, "…\n");
}

// A function made at the prompt keeps this one, and prints to the terminal once its line is over.
static int l_print(lua_State *L) {
  int count = lua_gettop(L);
  if (!output) {
    lua_getglobal(L, "print");
    lua_insert(L, 1);
    lua_call(L, count, 0);
    return 0;
  }
  for (int i = 1; i <= count; i++, lua_pop(L, 1)) {
    add_output(i > 1 ? "  " : "");
    add_output(luaL_tolstring(L, i, NULL));
  }
  add_output("\n");
  return 0;
}

static bool mentions(const char *code, const char *name) {
  Lexeme token = lexer_first(code);
  while (token.kind != LEXEME_END && !lexer_is(token, name)) token = lexer_next(token);
  return token.kind != LEXEME_END;
}

static bool may_call(const char *code) {
  for (Lexeme token = lexer_first(code); token.kind != LEXEME_END; token = lexer_next(token))
    if (token.kind == LEXEME_STRING || lexer_is(token, "(") || lexer_is(token, "{")) return true;
  return false;
}

static const Local *find_local(const Locals *locals, const char *name) {
  ARRAY_EACH (local, *locals)
    if (strcmp(local->name, name) == 0) return local;
  return NULL;
}

static bool is_global(lua_State *L, const char *name) {
  lua_pushglobaltable(L);
  lua_pushstring(L, name);
  bool found = lua_rawget(L, -2) != LUA_TNIL;
  lua_pop(L, 2);
  return found;
}

// A module's local is in reach where nothing of the main file's, and no global, has its name.
static Locals locals_in_reach(lua_State *L, const char *code) {
  Locals all = scope_locals(L), wanted = {0};
  ARRAY_EACH (local, all)
    if (mentions(code, local->name) && !find_local(&wanted, local->name) &&
        (scope_is_in_main_file(local) || !is_global(L, local->name)))
      ARRAY_PUSH(wanted, *local);
  ARRAY_FREE(all);
  return wanted;
}

// The line becomes a function inside stand-ins for the locals, which then give way to the real ones.
static bool push_in_scope(lua_State *L, const char *line) {
  Locals locals = locals_in_reach(L, line);
  Text source = {0};
  text_add(&source, "local print = ...");
  ARRAY_EACH (local, locals) text_addf(&source, " local %s", local->name);
  text_addf(&source, " return function(...) %s\nend", line);
  bool loaded = luaL_loadbufferx(L, source.chars, source.length, CHUNK_NAME, "t") == LUA_OK;
  if (loaded) lua_pushcfunction(L, l_print), lua_call(L, 1, 1);
  const char *name;
  for (int n = 1; loaded && (name = lua_getupvalue(L, -1, n)); n++) {
    lua_pop(L, 1);
    const Local *local = find_local(&locals, name);
    if (!local) continue;
    lua_upvaluejoin(L, -2, n, -1, scope_push_holder(local));
    lua_pop(L, 1);
  }
  free(source.chars);
  ARRAY_FREE(locals);
  return loaded;
}

// Pushes a function or a message. Compiling the line alone first keeps it from closing the function round it.
static bool compile(lua_State *L, const char *code, EvalStyle style, bool *may_change) {
  char *source;
  bool loaded = pasted_compile_line(L, code, style == EVAL_PROMPT ? CHUNK_NAME : PLAIN_CHUNK_NAME, &source);
  bool is_expression = strlen(source) > strlen(code);
  if (loaded && style == EVAL_PROMPT) {
    lua_pop(L, 1);
    loaded = push_in_scope(L, source);
  }
  free(source);
  *may_change = loaded && (!is_expression || may_call(code));
  return loaded;
}

static void add_result(lua_State *L, int index) {
  if (lua_istable(L, index) && luaL_getmetafield(L, index, "__tostring") != LUA_TNIL) {
    add_output(luaL_tolstring(L, index, NULL));
    lua_pop(L, 2);
    return;
  }
  lua_State *running = watchdog_follow(NULL); // so that the memory cap cannot raise
  bool was_collecting = graph_hold_still(L);
  describe_value(L, index, STRING_ROOM, output);
  graph_carry_on(L, was_collecting);
  watchdog_follow(running);
}

static int call_for_string(lua_State *L) {
  lua_call(L, 0, 1);
  luaL_tolstring(L, -1, NULL);
  return 1;
}

static int call_and_describe(lua_State *L) {
  lua_call(L, 0, LUA_MULTRET);
  int count = lua_gettop(L);
  luaL_checkstack(L, LUA_MINSTACK, NULL);
  for (int i = 1; i <= count && i <= MAX_RESULTS; i++) {
    add_output(i > 1 ? ", " : "");
    add_result(L, i);
  }
  if (count > MAX_RESULTS) text_addf(output, ", and %d more", count - MAX_RESULTS);
  return 0;
}

static void add_error(Text *text, const Error *error) {
  if (error->file[0]) text_addf(text, "%s:%d: ", path_name(error->file), error->line);
  MessagePosition position = {0};
  bool is_at_prompt =
      internals_next_position(error->message, &position) && strcmp(position.name, CHUNK_NAME + 1) == 0;
  text_add(text, is_at_prompt ? position.rest : error->message);
}

static bool call_line(lua_State *L, EvalStyle style, Text *text, Fault *fault) {
  report_callback = "a function";
  if (style == EVAL_PLAIN) {
    if (!interpreter_call(L, call_for_string, 1, 1, fault)) return !fault->error.message[0]; // it may quit
    text_add(text, lua_tostring(L, -1));
    lua_pop(L, 1);
    return true;
  }
  output = text;
  bool done = interpreter_call(L, call_and_describe, 1, 0, fault);
  output = NULL;
  return done;
}

Answer eval_line(lua_State *L, const char *code, EvalStyle style) {
  Answer answer = {0};
  Text text = {0};
  Fault fault = {0};
  text_add(&text, "");
  bool was_collecting = graph_hold_still(L);
  answer.failed = !compile(L, code, style, &answer.may_have_changed);
  graph_carry_on(L, was_collecting);
  if (answer.failed) {
    error_set(&fault.error, "%s", lua_tostring(L, -1));
    lua_pop(L, 1);
  } else {
    answer.failed = !call_line(L, style, &text, &fault);
  }
  if (style == EVAL_PROMPT) {
    if (answer.failed) add_error(&text, &fault.error);
    if (text.length && text.chars[text.length - 1] == '\n') text.chars[text.length - 1] = '\0';
  }
  answer.text = text.chars;
  answer.error = fault.error;
  return answer;
}
