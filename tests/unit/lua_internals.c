// Each assumption of lua/internals.h, against what the Lua that is linked does through its public API.
#include "lua/internals.h"

#include "base/text.h"
#include "lua/internals_table.h"

#include <lauxlib.h>
#include <lualib.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

static int numbers_seen;

static int open_state(void **state) {
  *state = luaL_newstate();
  luaL_openlibs(*state);
  return 0;
}

static int close_state(void **state) {
  lua_close(*state);
  return 0;
}

static void run(lua_State *L, const char *code) {
  if (luaL_dostring(L, code)) fail_msg("%s", lua_tostring(L, -1));
}

static const char *failure_of(lua_State *L, const char *code) {
  assert_true(luaL_dostring(L, code));
  return lua_tostring(L, -1);
}

static int compare(lua_State *L) {
  assert_int_equal(stack_count(L), lua_gettop(L));
  for (int index = 1; index <= lua_gettop(L) + 2; index++) {
    double number = 0;
    assert_int_equal(stack_number(L, index, &number), lua_type(L, index) == LUA_TNUMBER);
    bool is_plain = lua_type(L, index) == LUA_TUSERDATA && lua_getiuservalue(L, index, 1) == LUA_TNONE;
    if (lua_type(L, index) == LUA_TUSERDATA) lua_pop(L, 1);
    assert_ptr_equal(stack_plain_userdata(L, index), is_plain ? lua_touserdata(L, index) : NULL);
    if (lua_type(L, index) != LUA_TNUMBER) continue;
    assert_true(number == lua_tonumber(L, index));
    numbers_seen++;
  }
  return 0;
}

static void every_kind_of_argument_reads_alike(void **state) {
  lua_State *L = *state;
  lua_register(L, "compare", compare);
  assert_false(luaL_dostring(L,
                             "compare(1, -2.5, math.maxinteger, 1 / 0, '3', nil, true, {}, print, io.stdin)\n"
                             "compare()\n"
                             "coroutine.wrap(function(...) compare(...) end)(7, 'x', 0.25)\n"
                             "pcall(compare, string.byte(('a'):rep(200), 1, -1))"));
  assert_int_equal(numbers_seen, 4 + 2 + 200);
}

static void a_userdata_takes_the_metatable_of_another(void **state) {
  lua_State *L = *state;
  void *first = lua_newuserdatauv(L, 8, 0);
  luaL_newmetatable(L, "kind");
  lua_setmetatable(L, 1);
  void *second = internals_new_userdata_like(L, first, 24);
  stack_push_number(L, 0.25);
  lua_gc(L, LUA_GCCOLLECT);
  assert_ptr_equal(luaL_testudata(L, 2, "kind"), second);
  assert_ptr_equal(stack_plain_userdata(L, -2), second);
  assert_true(lua_rawlen(L, 2) == 24 && lua_tonumber(L, 3) == 0.25);
  lua_newuserdatauv(L, 8, 1);
  assert_null(stack_plain_userdata(L, -1));
}

static void the_environment_can_be_ignored(void **state) {
  setenv("LUA_PATH_5_4", "elsewhere", 1);
  for (int ignores = 0; ignores < 2; ignores++) {
    lua_close(*state);
    lua_State *L = *state = luaL_newstate();
    if (ignores) internals_ignore_environment(L);
    luaL_openlibs(L);
    run(L, "return package.path == 'elsewhere'");
    assert_int_equal(lua_toboolean(L, -1), !ignores);
  }
}

static void restoring_the_random_state_repeats_the_numbers(void **state) {
  lua_State *L = *state;
  uint64_t *words = internals_random_state(L), kept[RANDOM_STATE_WORDS];
  memcpy(kept, words, sizeof kept);
  run(L, "function draw() local sum = 0 for i = 1, 20 do sum = sum ~ math.random(0) end return sum end\n"
         "first = draw() assert(draw() ~= first)");
  memcpy(words, kept, sizeof kept);
  run(L, "assert(draw() == first)");
}

static void a_wrapped_coroutine_is_found(void **state) {
  lua_State *L = *state;
  run(L, "local resume = coroutine.wrap(function() coroutine.yield((coroutine.running())) end)\n"
         "return resume(), resume");
  internals_push_wrapped_thread(L, 2);
  assert_true(lua_rawequal(L, 1, 3));
}

static int run_upvalue(lua_State *L) { return internals_run_in_frame(L, lua_upvalueindex(1)); }

static void standard_functions_run_in_a_wrappers_frame(void **state) {
  lua_State *L = *state;
  run(L, "for i, f in ipairs { setmetatable, string.rep, io.open, io.lines, io.input, io.output, io.popen,\n"
         "  os.execute, os.remove, os.rename, os.clock, os.time, os.date } do\n"
         "  assert(not debug.getupvalue(f, 1), i) end return string.rep");
  lua_pushcclosure(L, run_upvalue, 1);
  lua_setglobal(L, "wrapper");
  run(L, "assert(wrapper('ab', 2) == 'abab')");
  assert_non_null(strstr(failure_of(L, "\nwrapper()"), ":2: bad argument #1 to 'wrapper'"));
}

static void raise_in_hook(lua_State *L, lua_Debug *event) {
  (void)event;
  luaL_error(L, "interrupted");
}

static int interrupt(lua_State *L) {
  internals_interrupt(L, raise_in_hook);
  return 0;
}

static void run_until_interrupted(lua_State *L, const char *code) {
  lua_register(L, "interrupt", interrupt);
  lua_State *thread = lua_newthread(L);
  assert_false(internals_was_interrupted(thread));
  assert_int_equal(luaL_loadstring(thread, code), LUA_OK);
  int results;
  assert_int_equal(lua_resume(thread, L, 0, &results), LUA_ERRRUN);
  assert_non_null(strstr(lua_tostring(thread, -1), "interrupted"));
  assert_true(internals_was_interrupted(thread));
}

static void an_interrupt_stops_all_but_finalizers_and_handlers(void **state) {
  lua_State *L = *state;
  run_until_interrupted(L, "pcall(function() interrupt() went_on = true end) went_on = true");
  run_until_interrupted(L,
                        "xpcall(function() interrupt() went_on = true end, function() handled = true end)");
  run_until_interrupted(
      L, "setmetatable({}, { __gc = function()\n"
         "  resumed = coroutine.resume(coroutine.create(function() interrupt() went_on = true end))\n"
         "  interrupt() finalized = true end }) collectgarbage()");
  run(L, "assert(not went_on and handled and finalized and resumed == false)");
}

static int push_is_finalizing(lua_State *L) {
  lua_pushboolean(L, internals_is_finalizing(L));
  return 1;
}

static void a_finalizer_is_recognised(void **state) {
  lua_State *L = *state;
  lua_register(L, "is_finalizing", push_is_finalizing);
  run(L, "setmetatable({}, { __gc = function() inside = is_finalizing() end }) collectgarbage()\n"
         "collectgarbage('stop') assert(inside and not is_finalizing())");
}

static void locals_are_told_from_the_compilers_own(void **state) {
  lua_State *L = *state;
  run(L, "local thread = coroutine.create(function(a) for i = 1, 2 do print(a, coroutine.yield()) end end)\n"
         "coroutine.resume(thread, 1) return thread");
  lua_State *thread = lua_tothread(L, -1);
  lua_Debug frame;
  assert_true(lua_getstack(thread, 1, &frame));
  int counts[3] = {0};
  const char *name;
  for (int n = 1; (name = lua_getlocal(thread, &frame, n)); n++, lua_pop(thread, 1))
    counts[internals_local_kind(name)]++;
  assert_int_equal(counts[LOCAL_NAMED], 2);
  assert_int_equal(counts[LOCAL_LOOP_STATE], 3);
  assert_int_equal(counts[LOCAL_TEMPORARY], 2);
}

static void a_position_names_its_file_and_line(void **state) {
  lua_State *L = *state;
  static const char *const NAMES[] = {
      "@main.lua", "@odd:1: name.lua",
      "@/a/path/that/is/much/too/long/for/one/of/the/messages/of/lua/to/hold/in/full/main.lua"};
  for (size_t i = 0; i < sizeof NAMES / sizeof *NAMES; i++) {
    const char *code = "\n\nerror('why: 3')";
    assert_true(luaL_loadbuffer(L, code, strlen(code), NAMES[i]) || lua_pcall(L, 0, 0, 0));
    MessagePosition position = {0};
    do assert_true(internals_next_position(lua_tostring(L, -1), &position));
    while (!internals_names_file(position.name, NAMES[i] + 1));
    assert_false(internals_names_file(position.name, "other/main.lua"));
    assert_int_equal(position.line, 3);
    assert_string_equal(position.rest, "why: 3");
  }
}

static void a_nil_is_traced_to_its_variable(void **state) {
  static const struct {
    const char *code;
    Culprit culprit;
  } CASES[] = {{"absent()", {CULPRIT_GLOBAL, "absent"}},
               {"local a return a.b", {CULPRIT_LOCAL, "a"}},
               {"local up; (function() return up + 1 end)()", {CULPRIT_LOCAL, "up"}},
               {"math.absent()", {CULPRIT_FIELD, "absent"}},
               {"(''):absent()", {CULPRIT_METHOD, "absent"}},
               {"math.floor(nil)", {CULPRIT_UNNAMED, ""}}};
  for (size_t i = 0; i < sizeof CASES / sizeof *CASES; i++) {
    Culprit culprit;
    assert_true(internals_blames_nil(failure_of(*state, CASES[i].code), &culprit));
    assert_int_equal(culprit.kind, CASES[i].culprit.kind);
    assert_string_equal(culprit.name, CASES[i].culprit.name);
  }
  assert_false(internals_blames_nil(failure_of(*state, "math()"), &(Culprit){0}));
}

static void *allocate_little(void *context, void *block, size_t old_size, size_t size) {
  (void)context, (void)old_size;
  if (size > 0) return size < 1 << 20 ? realloc(block, size) : NULL;
  free(block);
  return NULL;
}

static void a_lack_of_memory_is_recognised(void **state) {
  lua_setallocf(*state, allocate_little, NULL);
  assert_true(internals_blames_memory(failure_of(*state, "return ('x'):rep(1 << 21)")));
  assert_false(internals_blames_memory(failure_of(*state, "error('memory')")));
}

static void a_syntax_error_is_placed_to_the_byte(void **state) {
  static const struct {
    const char *code, *rest;
    LexingFault fault;
  } CASES[] = {{"x = \xE2\x80\x9C", "\x80\x9C", LEXING_STRAY_BYTE},
               {"x = 1e+ 2", " 2", LEXING_BAD_NUMBER},
               {"x = 'open\ny = 1", "\ny = 1", LEXING_OPEN_STRING},
               {"x = end y", " y", LEXING_OTHER}};
  for (size_t i = 0; i < sizeof CASES / sizeof *CASES; i++) {
    const char *code = CASES[i].code;
    assert_int_equal(internals_lexing_fault(failure_of(*state, code)), CASES[i].fault);
    assert_string_equal(internals_where_compiling_stops(*state, code, strlen(code)), CASES[i].rest);
  }
}

static uint64_t fingerprint_of(lua_State *L, const char *code) {
  run(L, code);
  return internals_fingerprint(L, 0);
}

static void a_fingerprint_follows_the_code_and_not_its_place(void **state) {
  lua_State *L = *state;
  uint64_t first =
      fingerprint_of(L, "local a return function() return function() return a, 1.5, 'x' end end");
  assert_true(
      first ==
      fingerprint_of(L, "local b, a\n\nreturn function()\nreturn function() return a, 1.5, 'x' end end"));
  assert_true(first !=
              fingerprint_of(L, "local a return function() return function() return a, 2.5, 'x' end end"));
  assert_true(first !=
              fingerprint_of(L, "local b return function() return function() return b, 1.5, 'x' end end"));
}

static void list_upvalue(const FunctionShape *shape, int upvalue, void *list) {
  text_addf(list, "%d-%d %d %d: %d", shape->first_line, shape->last_line, shape->parameters, shape->upvalues,
            upvalue);
}

static void private_upvalues_are_those_declared_in_a_function(void **state) {
  lua_State *L = *state;
  luaL_loadstring(
      L, "local shared return (function(own)\nreturn function(a, b, c)\nreturn shared, own end end)()");
  Text found = {0}, expected = {0};
  internals_visit_private_upvalues(L, list_upvalue, &found);
  lua_call(L, 0, 1);
  assert_string_equal(lua_getupvalue(L, 1, 2), "own");
  lua_pop(L, 1);
  lua_Debug info;
  lua_getinfo(L, ">Su", &info);
  list_upvalue(&(FunctionShape){info.linedefined, info.lastlinedefined, info.nparams, info.nups}, 2,
               &expected);
  assert_string_equal(found.chars, expected.chars);
  free(found.chars);
  free(expected.chars);
}

static void list_use(const Use *use, void *list) {
  static const char *const KINDS[] = {[USE_READ] = "read",
                                      [USE_READ_LOCAL] = "read local",
                                      [USE_SET] = "set",
                                      [USE_SET_LOCAL] = "set local",
                                      [USE_STRING] = "string"};
  if (use->kind <= USE_STRING)
    text_addf(list, "<%d %s %s%s%s>", use->line, KINDS[use->kind], use->name, *use->from ? "=" : "",
              use->from);
}

// The constants pass 255, and the lines 127 apart, each of which Lua encodes another way.
static void uses_have_their_names_and_lines(void **state) {
  Text code = {0}, found = {0};
  text_add(&code,
           "local pow = math.pow -- comment\nfunction draw() pow(t[1], 'word') t:method() t.field = pow end");
  for (int i = 0; i < 300; i++) text_addf(&code, " x = 'constant %d'", i);
  for (int i = 0; i < 200; i++) text_add(&code, "\n");
  text_add(&code, "far.away = late.name");
  assert_int_equal(luaL_loadstring(*state, code.chars), LUA_OK);
  internals_visit_uses(*state, "main.lua", list_use, &found);
  static const char *const USES[] = {
      "<1 read math.pow>",   "set local pow=math.pow>", "<2 set draw>",
      "<2 read local pow>",  "<2 string word>",         "<2 read t.method>",
      "<2 set t.field=pow>", "<2 string constant 299>", "<202 set far.away=late.name>"};
  for (size_t i = 0; i < sizeof USES / sizeof *USES; i++)
    if (!strstr(found.chars, USES[i])) fail_msg("%s is missing", USES[i]);
  assert_null(strstr(found.chars, "comment"));
  free(code.chars);
  free(found.chars);
}

static void *allocate(void *context, void *block, size_t old_size, size_t size) {
  (void)context, (void)old_size;
  if (size) return realloc(block, size);
  free(block);
  return NULL;
}

// Lua's own seed depends on where the state lies.
static void strings_hash_alike_in_every_state(void **state) {
  (void)state;
  lua_State *states[] = {internals_new_state(allocate), internals_new_state(allocate)};
  for (int i = 0; i < 2; i++) {
    luaL_openlibs(states[i]);
    run(states[i], "local names = '' for name in next, math do names = names .. name end return names");
  }
  assert_string_equal(lua_tostring(states[0], -1), lua_tostring(states[1], -1));
  for (int i = 0; i < 2; i++) lua_close(states[i]);
}

static void a_new_key_ends_the_watch_on_a_table(void **state) {
  static const struct {
    const char *code;
    bool adds;
  } CHANGES[] = {{"t.a, t[1], t.b = 5, 5, nil", false},
                 {"t.b = 1", true},
                 {"t[2] = 1", true},
                 {"t[0.5] = 1", true},
                 {"t[{}] = 1", true},
                 {"rawset(t, 9, 1)", true},
                 {"table.insert(t, 1)", true},
                 {"collectgarbage()", false}};
  lua_State *L = *state;
  run(L, "t = { 1, nil, 3, a = 1, b = 2 } return t");
  TableStart *table = (TableStart *)lua_topointer(L, -1);
  assert_int_equal(table_array_size(table), 3);
  assert_int_equal(table_node_count(table), 2);
  for (size_t i = 0; i < sizeof CHANGES / sizeof *CHANGES; i++) {
    table_watch(table);
    run(L, CHANGES[i].code);
    assert_int_equal(table_may_have_grown(table), CHANGES[i].adds);
  }
}

static int note_use_of_result(lua_State *L) {
  lua_pushboolean(L, internals_result_is_only_tested(L));
  lua_setglobal(L, "tested");
  lua_pushinteger(L, 1);
  return 1;
}

static void a_result_that_is_only_tested_is_recognised(void **state) {
  static const struct {
    const char *code;
    bool is_tested;
  } USES[] = {{"if f() then x = 1 end", true},
              {"if not f() then x = 1 end", true},
              {"if not f() then print() end", true},
              {"if not f() then return nil end", true},
              {"while f() ~= nil do break end", true},
              {"x = not f()", true},
              {"x = f() and 2", true},
              {"x = f() or 2", false},
              {"x = f() or x + 1", false},
              {"x = f() == 'a'", false},
              {"x = f()", false},
              {"local k = f() if k then x = k end", false},
              {"if pcall(f) then x = 1 end", false}};
  lua_State *L = *state;
  lua_register(L, "f", note_use_of_result);
  for (size_t i = 0; i < sizeof USES / sizeof *USES; i++) {
    run(L, USES[i].code);
    lua_getglobal(L, "tested");
    if (lua_toboolean(L, -1) != USES[i].is_tested) fail_msg("%s", USES[i].code);
    lua_settop(L, 0);
  }
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, open_state, close_state)

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(every_kind_of_argument_reads_alike),
      TEST(strings_hash_alike_in_every_state),
      TEST(a_new_key_ends_the_watch_on_a_table),
      TEST(a_result_that_is_only_tested_is_recognised),
      TEST(a_userdata_takes_the_metatable_of_another),
      TEST(the_environment_can_be_ignored),
      TEST(restoring_the_random_state_repeats_the_numbers),
      TEST(a_wrapped_coroutine_is_found),
      TEST(standard_functions_run_in_a_wrappers_frame),
      TEST(an_interrupt_stops_all_but_finalizers_and_handlers),
      TEST(a_finalizer_is_recognised),
      TEST(locals_are_told_from_the_compilers_own),
      TEST(a_position_names_its_file_and_line),
      TEST(a_nil_is_traced_to_its_variable),
      TEST(a_lack_of_memory_is_recognised),
      TEST(a_syntax_error_is_placed_to_the_byte),
      TEST(a_fingerprint_follows_the_code_and_not_its_place),
      TEST(private_upvalues_are_those_declared_in_a_function),
      TEST(uses_have_their_names_and_lines),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
