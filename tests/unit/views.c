// What the inspector sees of pixels and of cost.
#include "debug/cost.h"
#include "debug/float_mirror.h"
#include "debug/preview.h"
#include "gpu/device.h"
#include "live_sketch.h"
#include "render/screen.h"

#include <math.h>

static const float *pixel_at(Texture *texture, int x, int y) {
  static FlatViewPixel pixel;
  assert_true(flat_view_read(texture, x, y, &pixel));
  return pixel.channels;
}

static float mirror_red(int x, int y) { return pixel_at(float_mirror_of(screen_picture()), x, y)[0]; }

#define FILL                                                                                                 \
  "local flat = gfx.new_shader{ fragment = [[uniform float red;\n"                                           \
  "  void main() { gl_FragColor = vec4(red, 0.25, 0.5, 1.0); }]] }\n"                                        \
  "function fill(red, x, y, w, h) flat:set('red', red) gfx.shader(flat) gfx.rect(x, y, w, h) gfx.shader() "  \
  "end\n"

static void check_flawed_sketch(const char *samples) {
  open_sketch_with(FILL "function draw()\n"
                        "  fill(0 / 0, 1, 2, 3, 2) fill(-1 / 0, 5, 0, 1, 1) fill(-0.5, 7, 7, 2, 1)\n"
                        "  fill(app.frame + 0.123456, 12, 0, 4, 4) assert(app.frame < 4)\n"
                        "end",
                   samples, "60");
  assert_false(float_mirror_watch(screen_picture()));
  for (int frame = 0; frame < 4; frame++) step();
  assert_false(playback_step(0)); // what a failed frame drew is not the picture
  assert_true(float_mirror_watch(screen_picture()));
  assert_true(isnan(mirror_red(3, 3)));
  assert_true(mirror_red(12, 3) == 3.123456F);
  assert_true(pixel_at(screen_picture(), 12, 3)[0] == 1);
  Survey survey = flat_view_survey(float_mirror_of(screen_picture()));
  const int EXPECTED[FLAW_NONE][3] = {{6, 1, 2}, {1, 5, 0}, {2, 7, 7}, {16, 12, 0}};
  for (int i = 0; i < FLAW_NONE; i++)
    assert_memory_equal(((int[]){(int)survey.flaws[i].count, survey.flaws[i].x, survey.flaws[i].y}),
                        EXPECTED[i], sizeof EXPECTED[i]);
  assert_true(survey.least[0] == -0.5F && survey.most[0] == 3.123456F);
}

TEST(the_mirror_keeps_what_the_screen_loses) { check_flawed_sketch("1"); }

TEST(so_it_does_with_multisampling) { check_flawed_sketch("4"); }

TEST(mirrors_change_nothing_that_a_sketch_sees) {
  open_sketch_with(FILL
                   "local copy = gfx.new_texture(16, 8)\n"
                   "function draw()\n"
                   "  fill(9, 0, 0, 9, 8) gfx.color(0, 0.5, 0, 0.5) gfx.circle(8, 4, 3.3)\n"
                   "  gfx.blend{ logic = 'xor' } gfx.rect(2, 2, 9, 2) gfx.blend()\n"
                   "  gfx.perspective(1) gfx.look_at(1, 2, 3, 0, 0, 0) gfx.cube() gfx.sphere(0.6)\n"
                   "  gfx.effect('blur') copy:capture()\n"
                   "  seen = { gfx.stats().draw_calls, gfx.stats().gpu_bytes }\n"
                   "  for i = 0, 127 do seen[i + 3] = table.concat({ copy:get_pixel(i % 16, i // 16) }) end\n"
                   "end",
                   "4", "60");
  step();
  ask("before = table.concat(seen, ' ')");
  float_mirror_watch(screen_picture());
  step();
  assert_non_null(float_mirror_of(screen_picture()));
  assert_string_equal(ask("before == table.concat(seen, ' ')"), "true");
}

TEST(the_mirror_tests_depth_and_is_kept_before_an_effect) {
  open_sketch(FILL "function draw()\n"
                   "  gfx.depth('less') fill(2, 0, 0, 8, 8) fill(3, 0, 0, 16, 8) gfx.depth()\n"
                   "  if app.frame == 0 then gfx.effect('vignette') gfx.effect('blur') end\n"
                   "end");
  float_mirror_watch(screen_picture());
  step();
  Texture *unfiltered = float_mirror_unfiltered(screen_picture());
  assert_true(pixel_at(unfiltered, 7, 4)[0] == 2);
  assert_true(pixel_at(unfiltered, 8, 4)[0] == 3);
  assert_true(mirror_red(8, 4) < 1.01F);
  step();
  assert_null(float_mirror_unfiltered(screen_picture()));
}

TEST(a_save_clears_a_nan_from_a_screen_that_is_kept) {
  open_sketch(FILL "app.window{ clear = false } function draw() fill(0 / 0, 0, 0, 4, 4) end");
  float_mirror_watch(screen_picture());
  step();
  assert_true(isnan(mirror_red(1, 1)));
  save_file("main.lua", FILL "app.window{ clear = false } function draw() fill(2, 0, 0, 4, 4) end");
  step();
  assert_true(mirror_red(1, 1) == 2);
}

static int shown_red(const Preview *preview, Placement placement, int x, int y) {
  Texture *output = NULL;
  assert_true(preview_draw(preview, placement, 16, 16, &output));
  int red = (int)lroundf(pixel_at(output, x, y)[0] * 255);
  object_drop(output);
  return red;
}

// Each texel's red is ten times its place in memory.
static Texture *numbered(TextureSpec spec) {
  uint8_t bytes[24][4];
  for (int i = 0; i < 24; i++) memcpy(bytes[i], (uint8_t[]){(uint8_t)(10 * i), 0, 0, 255}, 4);
  Error error;
  spec.width = spec.height = 2;
  return texture_new(&spec, bytes, format_layout(FORMAT_RGBA8), &error);
}

// Consumes the texture. A place of -1 is where no cell lies.
static void assert_flat_view(Texture *texture, int width, int height, const int *places) {
  int size[2];
  flat_view_size(texture, &size[0], &size[1]);
  assert_true(size[0] == width && size[1] == height);
  Preview preview = preview_of(texture);
  for (int y = 0; y < height; y++) {
    for (int x = 0; x < width; x++, places++) {
      FlatViewPixel pixel;
      assert_int_equal(flat_view_read(texture, x, y, &pixel), *places >= 0);
      if (*places < 0) continue;
      assert_int_equal(lroundf(pixel.channels[0] * 255), 10 * *places);
      assert_int_equal(shown_red(&preview, (Placement){0, 0, 2, 2}, 2 * x + 1, 2 * y), 10 * *places);
    }
  }
  object_drop(texture);
}

TEST(every_shape_is_read_and_shown_upright) {
  open_sketch("");
  assert_flat_view(numbered((TextureSpec){0}), 2, 2, (int[]){2, 3, 0, 1});
  assert_flat_view(numbered((TextureSpec){.srgb = true}), 2, 2, (int[]){2, 3, 0, 1});
  // clang-format off
  assert_flat_view(numbered((TextureSpec){.shape = SHAPE_VOLUME, .layers = 3}), 4, 4, (int[]){
     2,  3,  6,  7,
     0,  1,  4,  5,
    10, 11, -1, -1,
     8,  9, -1, -1});
  assert_flat_view(numbered((TextureSpec){.shape = SHAPE_CUBE}), 8, 6, (int[]){
    -1, -1,  8,  9, -1, -1, -1, -1,
    -1, -1, 10, 11, -1, -1, -1, -1,
     4,  5, 16, 17,  0,  1, 20, 21,
     6,  7, 18, 19,  2,  3, 22, 23,
    -1, -1, 12, 13, -1, -1, -1, -1,
    -1, -1, 14, 15, -1, -1, -1, -1});
  // clang-format on
}

TEST(shrinking_loses_no_lone_nan) {
  open_sketch("");
  static float values[100][100];
  Error error;
  for (int place = 40; place < 53; place++) {
    memset(values, 0, sizeof values);
    values[place][place] = NAN;
    Texture *texture = texture_new(&(TextureSpec){100, 100, .format = FORMAT_R32F}, values,
                                   format_layout(FORMAT_R32F), &error);
    Preview preview = preview_of(texture);
    preview.marked = texture;
    int marks = 0;
    for (int i = 0; i < 9; i++)
      marks += shown_red(&preview, preview_fit(texture, (Rect){0, 0, 16, 16}), 6 + i % 3, 7 + i / 3) == 255;
    assert_in_range(marks, 1, 4);
    object_drop(texture);
  }
}

TEST(a_strip_is_thickened) {
  Placement placement =
      preview_fit(&(Texture){.spec = {.width = 1000, .height = 1}}, (Rect){10, 20, 100, 80});
  assert_true(placement.x == 10 && placement.scale_x == 0.1 && placement.y == 55 && placement.scale_y == 10);
}

static size_t collected_frames(const FrameCost **frames) {
  gpu_finish();
  assert_true(cost_collect());
  return cost_frames(frames);
}

TEST(cost_goes_to_each_pass_and_only_while_on) {
  save_file("toy.frag",
            "uniform sampler2D u_buffer0;\nvoid main() {\n#ifdef BUFFER_0\n gl_FragColor = vec4(1.0);\n"
            "#else\n gl_FragColor = texture2D(u_buffer0, vec2(0.5));\n#endif\n}");
  open_sketch(
      "local layer = gfx.new_canvas(8, 8)\n"
      "function draw()\n"
      "  for _ = 1, 400 do gfx.canvas(layer) gfx.rect(0, 0, 4, 3) gfx.canvas() gfx.image(layer, 0, 0) end\n"
      "  gfx.effect('toy.frag')\n"
      "  local start = os.clock() repeat until os.clock() > start + 0.02\n"
      "end");
  const FrameCost *frames;
  step();
  assert_int_equal(collected_frames(&frames), 0);
  cost_measure(true);
  step();
  step();
  assert_int_equal(collected_frames(&frames), 2);
  assert_int_equal(frames[0].draw_calls, 802);
  assert_true(frames[0].script > 0 && frames[0].script < frames[0].whole && frames[0].gpu > 0);
  const PassCost *passes;
  Text listed = {0};
  for (size_t i = 0, count = cost_passes(&passes); i < count; i++)
    text_addf(&listed, "%s %d; ", passes[i].name, passes[i].draw_calls);
  assert_string_equal(listed.chars, "main.lua:1 400; screen 400; toy.frag: u_buffer0 1; toy.frag 1; ");
  free(listed.chars);
  cost_measure(false);
  assert_int_equal(collected_frames(&frames), 0);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SKETCH_TEST(the_mirror_keeps_what_the_screen_loses),
      SKETCH_TEST(so_it_does_with_multisampling),
      SKETCH_TEST(mirrors_change_nothing_that_a_sketch_sees),
      SKETCH_TEST(the_mirror_tests_depth_and_is_kept_before_an_effect),
      SKETCH_TEST(a_save_clears_a_nan_from_a_screen_that_is_kept),
      SKETCH_TEST(every_shape_is_read_and_shown_upright),
      SKETCH_TEST(shrinking_loses_no_lone_nan),
      cmocka_unit_test(a_strip_is_thickened),
      SKETCH_TEST(cost_goes_to_each_pass_and_only_while_on),
  };
  return cmocka_run_group_tests(tests, make_scratch, remove_scratch);
}
