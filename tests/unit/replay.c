// Frames are all that a run takes from outside, so giving them again repeats it.
#include "live_sketch.h"

static const char SKETCH[] =
    "log = { os.time(), app.time, input.mouse() }\n"
    "function update(dt) log[#log + 1] = dt end\n"
    "function draw()\n"
    "  local x, y = input.mouse()\n"
    "  log[#log + 1] = ('%d@%g %g,%g %s %d'):format(app.frame, app.time, x, y, input.down('a'), app.width)\n"
    "end";

static void feed(const Frame *frames, size_t count) {
  for (size_t i = 0; i < count; i++) assert_true(app_frame(&frames[i]));
}

TEST(lua_sees_the_frames_that_it_is_given_and_nothing_else) {
  open_sketch(SKETCH);
  Frame frames[] = {
      {PHASE_TOP_LEVEL, .unix_time = 1000, .pixels = {16, 8}, .density = 1},
      {PHASE_STEP, 0, 0, 0.5, .input.mouse = {3, 4}, .pixels = {16, 8}, .density = 1},
      {PHASE_STEP, 7, 2.5, 0.25, .input.mouse = {5, 6}, .pixels = {40, 8}, .density = 2},
      {PHASE_REDRAW, 7, 2.5, 0.25, .pixels = {40, 8}, .density = 2}, // which keeps only its picture
  };
  frames[2].input.down[input_button("a")] = true;
  playback.input.mouse[0] = 99;
  for (int run = 0; run < 2; run++) {
    feed(frames, COUNT_OF(frames));
    assert_string_equal(ask("print(table.concat(log, '|'))"),
                        "1000|0.0|0.0|0.0|0.5|0@0 3,4 false 16|0.25|7@2.5 5,6 true 20");
  }
}

// The orbit and a shader's inputs follow the mouse, and the picture is kept from frame to frame.
TEST(recorded_frames_draw_the_same_pixels_again) {
  enum { STEPS = 5 };
  save_file("a.frag", "uniform float u_time; uniform vec2 u_mouse;\n"
                      "void main() { gl_FragColor = vec4(u_time * 9.0, u_mouse / 16.0, 0.3); }");
  open_sketch(
      "app.window{ clear = false }\n"
      "function draw() gfx.effect('a.frag') gfx.orbit() gfx.color(math.random(), 1, 1) gfx.cube() end\n"
      "function picture()\n"
      "  local sum = 0\n"
      "  for i = 0, 127 do local r, g, b = gfx.get_pixel(i % 16, i // 16) sum = sum + i * (r + 2 * g + 3 * "
      "b) end\n"
      "  return sum\n"
      "end");
  Frame frames[1 + STEPS] = {*frame_now()};
  input_apply(&playback.input, &(Event){EVENT_PRESS, .button = INPUT_MOUSE_LEFT});
  for (int i = 1; i <= STEPS; i++) {
    input_apply(&playback.input, &(Event){EVENT_MOVE, .x = 3 * i, .y = i});
    step();
    frames[i] = *frame_now();
  }
  char *seen = string_copy(ask("picture()"));
  playback.input = (Input){0};
  feed(frames, COUNT_OF(frames));
  assert_string_equal(ask("picture()"), seen);
  for (int i = 1; i <= STEPS; i++) frames[i].input = (Input){0};
  feed(frames, COUNT_OF(frames));
  assert_string_not_equal(ask("picture()"), seen);
  free(seen);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SKETCH_TEST(lua_sees_the_frames_that_it_is_given_and_nothing_else),
      SKETCH_TEST(recorded_frames_draw_the_same_pixels_again),
  };
  return cmocka_run_group_tests(tests, make_scratch, remove_scratch);
}
