// A sketch running with no window, for the tests of what the inspector reads. Give close_sketch to each test.
#pragma once

#include "commands/arguments.h"
#include "obj_scratch.h"
#include "playback/playback.h"
#include "sketch/sketch.h"

#define SKETCH_TEST(name) cmocka_unit_test_teardown(name, close_sketch)

static Options sketch_options;

static inline void save_file(const char *name, const char *text) {
  FILE *file = fopen(scratch_path(name), "w");
  assert_non_null(file);
  fputs(text, file);
  fclose(file);
}

// Its screen is 16x8. `timeout` is in seconds.
static inline void open_sketch_with(const char *text, const char *samples, const char *timeout) {
  static char path[256];
  save_file("main.lua", text);
  snprintf(path, sizeof path, "%s", scratch_path("main.lua"));
  const char *words[] = {"luster",    path,    "--headless", "--size", "16x8",
                         "--samples", samples, "--timeout",  timeout};
  Error error;
  if (!options_parse(&sketch_options, COUNT_OF(words), (char **)words, &error) ||
      !playback_open(&sketch_options, &SKETCH_CLIENT, &error))
    fail_msg("%s", error.message);
}

static inline void open_sketch(const char *text) { open_sketch_with(text, "1", "60"); }

static inline void step(void) {
  app_reload();
  if (!playback_step(0)) fail_msg("%s", app_fault(0)->error.message);
}

// It fails the test where a GPU object is left.
static inline int close_sketch(void **state) {
  (void)state;
  app_close();
  options_free(&sketch_options);
  return app.exit_status;
}

// Valid until the next call.
static inline const char *ask(const char *code) {
  static char text[16384];
  Answer answer = playback_eval(code, EVAL_PROMPT);
  snprintf(text, sizeof text, "%s%s", answer.failed ? "! " : "", answer.text);
  free(answer.text);
  return text;
}
