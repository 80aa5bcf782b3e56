// The packed log of frames, and the take's text.
#include "formats/take/take_text.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

enum { COUNT = 700 };

// A window's frames: uneven steps, a clock that jitters, and a hand that paints half of the time.
static void advance(TakeFrame *frame, int number) {
  input_consume(&frame->input);
  frame->step = 1.0 / 60 + sin(number * 12.9898) * 1e-4;
  frame->time += frame->step;
  frame->unix_time = 1.7e9 + frame->time + sin(number * 78.233) * 1e-5;
  frame->date[3] = 1000 + (frame->unix_time - 1.7e9);
  frame->pixels[0] = 640 + (number > 300);
  frame->pixels[1] = 480;
  frame->density = 1.25;
  Input *input = &frame->input;
  input_apply(input, &(Event){EVENT_MOVE, .x = round(300 * sin(number * 0.05)), .y = number % 400});
  if (number % 50 == 0) input_apply(input, &(Event){number % 100 ? EVENT_RELEASE : EVENT_PRESS, .button = 0});
  if (number % 7 == 0)
    input_apply(input, &(Event){EVENT_PRESS, .button = 3 + number / 7 % input_button("f10")});
  if (number % 11 == 0) input_apply(input, &(Event){EVENT_SCROLL, .x = -0.1, .y = 1e-9});
  memset(input->untaken, 0, sizeof input->untaken);
}

static void expect_same(const TakeFrame *a, const TakeFrame *b) {
  assert_memory_equal(a, b, offsetof(TakeFrame, input.has_clicked) + 1);
  assert_memory_equal(a->input.clicked_at, b->input.clicked_at, sizeof a->input.clicked_at);
  assert_memory_equal(a->input.held_at, b->input.held_at, sizeof a->input.held_at);
}

static TakeFrame *perform(Take *take, int count) {
  *take = (Take){.sketch.name = string_copy("my sketch.lua"), .seed = -5};
  TakeFrame *frames = memory_new((size_t)count, sizeof *frames);
  for (int i = 0; i < count; i++) {
    if (i) frames[i] = frames[i - 1];
    advance(&frames[i], i);
    take_frames_append(&take->frames, &frames[i]);
  }
  take->start = frames[0];
  return frames;
}

static void frames_come_back_in_any_order_and_after_a_cut(void **unused) {
  (void)unused;
  Take take;
  TakeFrame *frames = perform(&take, COUNT);
  for (int i = 0; i < COUNT; i++)
    expect_same(take_frames_get(&take.frames, i * 331 % COUNT), &frames[i * 331 % COUNT]);
  const int cuts[] = {513, 512, 256, 255, 1, 0};
  for (size_t i = 0; i < COUNT_OF(cuts); i++) {
    take_frames_truncate(&take.frames, cuts[i]);
    for (int j = 0; j < 3; j++) take_frames_append(&take.frames, &frames[COUNT - 1 - j]);
    for (int j = 0; j < 3; j++)
      expect_same(take_frames_get(&take.frames, cuts[i] + j), &frames[COUNT - 1 - j]);
    if (cuts[i]) expect_same(take_frames_get(&take.frames, cuts[i] - 1), &frames[cuts[i] - 1]);
  }
  free(frames);
  take_free(&take);
}

static void a_busy_frame_takes_under_32_bytes(void **unused) {
  (void)unused;
  Take take;
  free(perform(&take, COUNT));
  assert_in_range(take.frames.bytes.count, COUNT, COUNT * 32);
  take_free(&take);
}

static Text printed(int count) {
  Take take;
  Text text = {0};
  Error error;
  free(perform(&take, count));
  assert_true(take_print(&take, &text, &error));
  take_free(&take);
  return text;
}

static void every_number_is_exact_however_an_editor_saves_the_text(void **unused) {
  (void)unused;
  Take take, read;
  TakeFrame *frames = perform(&take, COUNT);
  Text text = printed(COUNT);
  const char *const line_ends[] = {"\n", "\r\n", "\r", " \t\n\n# a note\n"};
  for (size_t i = 0; i < COUNT_OF(line_ends); i++) {
    Text saved = {0};
    text_add(&saved, i ? "\xef\xbb\xbf" : "");
    for (const char *at = text.chars; at[1]; at++)
      text_add(&saved, *at == '\n' ? line_ends[i] : (char[]){*at, '\0'});
    Error error;
    assert_true(take_parse(&read, "a.take", saved.chars, saved.length, &error));
    assert_string_equal(read.sketch.name, "my sketch.lua");
    assert_true(read.seed == -5 && read.frames.count == COUNT);
    for (int j = 0; j < COUNT; j++) expect_same(take_frames_get(&read.frames, j), &frames[j]);
    take_free(&read);
    free(saved.chars);
  }
  free(text.chars);
  free(frames);
  take_free(&take);
}

static Error refusal(const char *bytes, size_t size) {
  char *copy = memory_new(size + 1, 1);
  Take take;
  Error error;
  assert_false(take_parse(&take, "a.take", memcpy(copy, bytes, size), size, &error));
  assert_true(error.line > 0 && strcmp(error.file, "a.take") == 0);
  take_free(&take);
  free(copy);
  return error;
}

static void any_cut_or_changed_byte_is_refused(void **unused) {
  (void)unused;
  Text text = printed(4);
  for (size_t at = 0; at + 1 < text.length; at++) {
    refusal(text.chars, at);
    text.chars[at] ^= 1;
    refusal(text.chars, text.length);
    text.chars[at] ^= 1;
  }
  free(text.chars);
}

#define HEAD "luster take 1\nsketch a.lua\nseed 0\nstart pixels=8,8 density=1\n"

static void a_refusal_names_the_line_and_the_cause(void **unused) {
  (void)unused;
  static const struct {
    const char *text, *cause;
    int line;
  } CASES[] = {
      {"", "empty", 1},
      {"function draw() end\n", "not a take", 1},
      {"\xff\xfel", "UTF-16", 1},
      {"luster take 2\nanything\n", "version 2, which needs a newer Luster", 1},
      {"luster take 1\nuses lidar\nend 0 unchecked\n", "'lidar' input, which needs a newer Luster", 2},
      {"luster take 1\nsketch a.lua\nstart\nend 0 unchecked\n", "'seed' is missing", 3},
      {HEAD "frame\nframe mouse=1", "cut short", 6},
      {HEAD "frame mouse=1\nend 1 unchecked\n", "'mouse' needs 2 numbers", 5},
      {HEAD "frame step=nan\nend 1 unchecked\n", "'step' needs a number", 5},
      {HEAD "frame pixels=99999,8\nend 1 unchecked\n", "from 1 to 32768", 5},
      {HEAD "frame down=a,zz\nend 1 unchecked\n", "'zz'", 5},
      {HEAD "frame\nend 2 unchecked\n", "should have 2 frames, but has 1", 6},
      {HEAD "frame\nend 1 0123456789abcdef\n", "altered", 6},
      {HEAD "frame\nend 1 unchecked\nframe\n", "out of place", 7},
  };
  for (size_t i = 0; i < COUNT_OF(CASES); i++) {
    Error error = refusal(CASES[i].text, strlen(CASES[i].text));
    if (!strstr(error.message, CASES[i].cause) || error.line != CASES[i].line)
      fail_msg("%d: %s", error.line, error.message);
  }
}

// The value is the one that FNV's authors publish.
static void the_checksum_is_fnv_1a(void **unused) {
  (void)unused;
  assert_int_equal(take_hash(TAKE_HASH_START, "foobar", 6), 0x85944171f73967e8);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(frames_come_back_in_any_order_and_after_a_cut),
      cmocka_unit_test(a_busy_frame_takes_under_32_bytes),
      cmocka_unit_test(every_number_is_exact_however_an_editor_saves_the_text),
      cmocka_unit_test(any_cut_or_changed_byte_is_refused),
      cmocka_unit_test(a_refusal_names_the_line_and_the_cause),
      cmocka_unit_test(the_checksum_is_fnv_1a),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
