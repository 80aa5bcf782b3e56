// The inspector's browser of variables, its prompt, and the names that it gives to textures.
#include "live_sketch.h"

static Map flipped;

// One line for each row, indented by a space for each level. Valid until the next call.
static const char *tree(void) {
  static Text text;
  Variables rows = {0};
  app.client->script->list_variables(&flipped, &rows);
  text.length = 0;
  text_add(&text, "");
  ARRAY_EACH (row, rows)
    text_addf(&text, "%*s%s%s%s\n", row->depth, "", row->name, *row->value ? " = " : "", row->value);
  variables_free(&rows);
  return text.chars;
}

// Clicks the last row with that name, and returns whether it can open.
static bool click(const char *name) {
  Variables rows = {0};
  app.client->script->list_variables(&flipped, &rows);
  Variable found = {0};
  ARRAY_EACH (row, rows)
    if (strcmp(row->name, name) == 0) found = *row;
  variables_free(&rows);
  if (!found.path) fail_msg("no '%s' in\n%s", name, tree());
  *map_slot(&flipped, found.path) = map_get(&flipped, found.path) <= 0;
  return found.can_open;
}

static void start(const char *text) {
  map_free(&flipped);
  open_sketch(text);
}

TEST(lists_locals_globals_and_modules) {
  save_file("orbit.lua", "local turns = 3\nreturn { count = function() return turns end }");
  start("local orbit, speed, unused = require 'orbit', 2.0, 5\n"
        "title, place = 'a\\n\"b\"\\255', vec3(1, 0.5, 0)\n"
        "local function counter() local hidden = 0 return function() return hidden end end\n"
        "next_id = counter()\n"
        "function draw() return orbit, speed end\n");
  click("Locals");
  assert_string_equal(tree(), "Locals = main.lua\n orbit = {count = function}\n speed = 2.0\n"
                              "Globals\n draw = function, main.lua:5\n next_id = function, main.lua:3\n"
                              " place = vec3(1, 0.5, 0)\n title = \"a\\n\\\"b\\\"\\xFF\"\n"
                              "Modules\n orbit = {count = function}\n"
                              "Locals = orbit.lua\n turns = 3\n");
}

TEST(orders_keys_of_every_kind) {
  start("t = { b = 1, a = 2, ['a b'] = 3, [10] = 4, [2] = 5, [-1.5] = 6, [true] = 7, [false] = 8, [{}] = 9,\n"
        "      [math.maxinteger] = 10, [math.maxinteger - 1] = 11, [1 / 0] = 12 }");
  click("t");
  assert_string_equal(tree(),
                      "Globals\n t = 12 fields\n  [-1.5] = 6\n  [2] = 5\n  [10] = 4\n"
                      "  [9223372036854775806] = 11\n  [9223372036854775807] = 10\n  [inf] = 12\n"
                      "  a = 2\n  [\"a b\"] = 3\n  b = 1\n  [false] = 8\n  [true] = 7\n  [{…}] = 9\n");
}

TEST(a_cycle_does_not_open_and_depth_ends) {
  start("ring = {} ring.next = { back = ring }\n"
        "deep = {} for _ = 1, 1000 do deep = { deep = deep } end");
  click("ring");
  click("next");
  assert_contains(tree(), "   back = (cycle)\n");
  assert_false(click("back"));
  int depth = 0;
  while (click("deep")) depth++;
  assert_in_range(depth, 20, 100);
}

TEST(a_long_table_opens_in_stretches) {
  start("list, map = {}, {} for i = 1, 100000 do list[i], map[('k%06d'):format(i)] = 2 * i, -i end");
  assert_string_equal(tree(), "Globals\n list = 100000 items\n map = over 1000 fields\n");
  click("list");
  click("[90001] … [100000]");
  click("[99901] … [100000]");
  click("map");
  click("k010001 … k020000");
  click("k010101 … k010200");
  assert_contains(tree(), "    [99999] = 199998\n    [100000] = 200000\n map = ");
  assert_contains(tree(), "    k010101 = -10101\n    k010102 = -10102\n");
  assert_int_equal(string_count_line_ends(tree(), strlen(tree())), 1 + 2 * (1 + 10 + 100 + 100));
}

TEST(no_metamethod_runs) {
  start("local calls = 0\n"
        "local function trap() calls = calls + 1 error('trap') end\n"
        "local traps = { __index = trap, __len = trap, __pairs = trap, __tostring = trap, __eq = trap,\n"
        "                __lt = trap, __newindex = trap, __metatable = 0, __name = {} }\n"
        "sly = setmetatable({ 7, [setmetatable({}, traps)] = 1, [setmetatable({}, traps)] = 1 }, traps)\n"
        "setmetatable(_G, traps) setmetatable(package.loaded, traps)");
  click("sly");
  click("(metatable)");
  assert_contains(tree(), "  [1] = 7\n");
  assert_contains(tree(), "   __len = function, main.lua:2\n");
  assert_string_equal(ask("calls"), "0");
}

TEST(the_prompt_shares_the_locals_even_after_a_save) {
  start("local count, rate = 0, 1\nfunction update() count = count + rate end");
  assert_string_equal(ask("count = 100"), "");
  assert_string_equal(ask("function peek() return count end"), "");
  step();
  assert_string_equal(ask("count, rate, _G.count"), "101, 1, nil");
  save_file("main.lua", "local count, rate = 0, 20\nfunction update() count = count + rate end");
  step();
  assert_string_equal(ask("count, peek()"), "121, 121");
  assert_string_equal(ask("rate = -21 -- and back"), "");
  step();
  assert_contains(tree(), " count = 100\n rate = -21\n");
}

TEST(a_global_hides_a_module_s_local) {
  save_file("parts.lua", "local size, own = 1, 2\nreturn function() return size, own end");
  start("parts, size = require 'parts', 10");
  assert_string_equal(ask("size, own = size + 1, own + 1"), "");
  assert_string_equal(ask("size, parts()"), "11, 1, 3");
}

TEST(the_prompt_shows_output_results_and_errors) {
  start("function fail()\n  error('no %s here')\nend");
  assert_string_equal(ask("print('a', 1) return { 1, x = 'y' }, nil"), "a  1\n{1, x = \"y\"}, nil");
  assert_string_equal(ask("setmetatable({}, { __tostring = function() return 'me' end })"), "me");
  assert_string_equal(ask("fail()"), "! main.lua:2: no %s here");
  assert_string_equal(ask("nothing.x"), "! attempt to index a nil value (global 'nothing')");
  assert_string_equal(ask("end, function()"), "! <eof> expected near 'end'");
  assert_in_range(strlen(ask("for i = 1, 1e5 do print(i) end")), 1000, 10000);
  assert_null(app_fault(0));
}

TEST(only_what_may_change_something_asks_for_a_redraw) {
  start("t = { 1 }");
  const char *const LINES[] = {"t[1] + 1", "t[1] = 2", "table.remove(t)", "t ="};
  for (size_t i = 0; i < COUNT_OF(LINES); i++) {
    Answer answer = playback_eval(LINES[i], EVAL_PROMPT);
    assert_int_equal(answer.may_have_changed, i == 1 || i == 2);
    free(answer.text);
  }
}

TEST(the_watchdog_stops_the_prompt) {
  open_sketch_with("", "1", "0.5");
  assert_contains(ask("while true do end"), "! stopped after");
  assert_contains(ask("setmetatable({}, { __tostring = function() while true do end end })"),
                  "! stopped after");
}

TEST(both_work_while_the_script_is_broken) {
  start("local lives = 3\nfunction update() lives = lives - 1 assert(lives > 1) end");
  step();
  assert_false(playback_step(0));
  save_file("main.lua", "local lives = ");
  app_reload();
  assert_non_null(app_fault(1));
  assert_contains(tree(), " lives = 1\n");
  assert_string_equal(ask("lives * 4"), "4");
}

TEST(both_work_when_the_top_level_never_finished) {
  start("early = 1 error('oops')");
  assert_string_equal(tree(), "Globals\n early = 1\n");
  assert_string_equal(ask("early + 1"), "2");
}

static void note_holder(void *names, const Texture *texture, const char *variable) {
  text_addf(names, "%s from %s; ", variable, texture->name);
}

TEST(textures_are_found_nearest_first) {
  start("local glow = gfx.new_canvas(2, 2)\n"
        "scene = { layers = { gfx.new_texture(1, 1) }, again = glow } scene.self = scene\n"
        "function draw() return glow end");
  Text names = {0};
  app.client->script->find_textures(note_holder, &names);
  assert_string_equal(names.chars,
                      "glow from main.lua:1; scene.again from main.lua:1; scene.layers[1] from main.lua:2; ");
  free(names.chars);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SKETCH_TEST(lists_locals_globals_and_modules),
      SKETCH_TEST(orders_keys_of_every_kind),
      SKETCH_TEST(a_cycle_does_not_open_and_depth_ends),
      SKETCH_TEST(a_long_table_opens_in_stretches),
      SKETCH_TEST(no_metamethod_runs),
      SKETCH_TEST(the_prompt_shares_the_locals_even_after_a_save),
      SKETCH_TEST(a_global_hides_a_module_s_local),
      SKETCH_TEST(the_prompt_shows_output_results_and_errors),
      SKETCH_TEST(only_what_may_change_something_asks_for_a_redraw),
      SKETCH_TEST(the_watchdog_stops_the_prompt),
      SKETCH_TEST(both_work_while_the_script_is_broken),
      SKETCH_TEST(both_work_when_the_top_level_never_finished),
      SKETCH_TEST(textures_are_found_nearest_first),
  };
  return cmocka_run_group_tests(tests, make_scratch, remove_scratch);
}
