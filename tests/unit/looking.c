// What the inspector reads of a sketch leaves no trace in Lua's heap.
#include "live_sketch.h"

static const char SKETCH[] = "local picture, points = gfx.new_texture(2, 2), { { x = 1 }, [print] = 2 }\n"
                             "trace = ''\n"
                             "function draw()\n"
                             "  for i = 1, 200 do points[2] = { picture } end\n"
                             "  trace = trace .. tostring({}) .. collectgarbage('count')\n"
                             "end";

static void count_texture(void *count, const Texture *texture, const char *variable) {
  (void)texture, (void)variable;
  ++*(int *)count;
}

static void look_at_everything(void) {
  const Script *script = app.client->script;
  Variables rows = {0};
  script->list_variables(&(Map){0}, &rows);
  assert_true(rows.count >= 4);
  variables_free(&rows);
  int textures = 0;
  script->find_textures(count_texture, &textures);
  assert_true(textures > 0);
  SketchOutline outline;
  script->code.outline(&outline);
  assert_true(outline.has_draw);
}

static void a_watched_run_is_the_same_as_an_unwatched_one(void **state) {
  (void)state;
  open_sketch(SKETCH);
  for (int i = 0; i < 20; i++) step();
  char *unwatched = string_copy(ask("trace"));
  playback_restart();
  for (int i = 0; i < 20; i++) {
    step();
    look_at_everything();
  }
  assert_non_null(strstr(unwatched, "table: 0x"));
  assert_string_equal(ask("trace"), unwatched);
  free(unwatched);
}

int main(void) {
  const struct CMUnitTest tests[] = {SKETCH_TEST(a_watched_run_is_the_same_as_an_unwatched_one)};
  return cmocka_run_group_tests(tests, make_scratch, remove_scratch);
}
