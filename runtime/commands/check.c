#include "commands/check.h"

#include "base/log.h"
#include "check/check.h"
#include "commands/answers.h"
#include "gpu/device.h"
#include "inspector/live_check.h"
#include "os/clock.h"
#include "os/signals.h"
#include "os/terminal.h"
#include "playback/playback.h"
#include "playback/take.h"
#include "playback/take_file.h"

#include <stdio.h>

// A fade or an entrance looks like a mistake at first, so a suspicion earns the sketch more frames.
enum { USUAL_FRAMES = 8, EXTRA_FRAMES = 30, MOST_FRAMES = USUAL_FRAMES + 6 * EXTRA_FRAMES };
// A light sketch gets more, and a heavy one fewer.
enum { LIGHT_FRAMES = USUAL_FRAMES + 20 * EXTRA_FRAMES };
enum { LEAST_FRAMES = 3, MOST_DRAWS = 250000, MOST_SECONDS = 15 };

typedef ARRAY(Error) Errors;

static bool is_in_doubt(void) {
  Findings findings = check_conclude();
  bool may_pass = false;
  ARRAY_EACH (finding, findings)
    may_pass |= finding->verdict == VERDICT_SUSPECT || finding->verdict == VERDICT_PENDING;
  ARRAY_FREE(findings);
  return may_pass;
}

static bool is_light(void) {
  enum { DRAWS_A_FRAME = 50, PIXELS_A_FRAME = 100000 };
  CheckLoad load = check_load();
  return load.draws <= (size_t)timeline_next_number() * DRAWS_A_FRAME &&
         load.shaded_pixels <= (double)timeline_next_number() * PIXELS_A_FRAME;
}

static void run_frames(void) {
  double deadline = clock_now() + MOST_SECONDS;
  for (int end = USUAL_FRAMES; timeline_next_number() < end && !app_should_quit() && !app_fault(0);) {
    bool is_spent = timeline_next_number() >= LEAST_FRAMES - 1 &&
                    (check_load().draws > MOST_DRAWS || clock_now() > deadline);
    check_begin(is_spent || timeline_next_number() == end - 1 ? CHECK_THOROUGH : CHECK_QUICK);
    check_end(playback_step(0));
    gpu_finish();
    if (is_spent) return;
    int most = is_light() ? LIGHT_FRAMES : MOST_FRAMES;
    if (timeline_next_number() == end && end < most && is_in_doubt()) end += EXTRA_FRAMES;
  }
}

static void add_own_error(Errors *errors, const Error *error) {
  log_error(error);
  ARRAY_PUSH(*errors, *error);
}

// A mistake may wait for the last click, so every frame runs.
static void run_take(Errors *errors) {
  while (timeline_next_number() < take_length() && !app_should_quit() && !app_fault(0)) {
    check_begin(timeline_next_number() == take_length() - 1 ? CHECK_THOROUGH : CHECK_QUICK);
    check_end(playback_step(0));
    gpu_finish();
    Error error;
    while (!app_fault(0) && !take_fits(&error)) add_own_error(errors, &error);
  }
}

static void gather_errors(Errors *errors) {
  const Fault *fault;
  for (size_t i = 0; (fault = app_fault(i)); i++) ARRAY_PUSH(*errors, fault->error);
  if (errors->count || !(app.exit_status || signals_want_exit())) return;
  Error error;
  if (app.exit_status)
    error_at(&error, app.options->files.items[0], 0, "the sketch exited with status %d", app.exit_status);
  else
    error_set(&error, "interrupted before frame %d", timeline_next_number());
  add_own_error(errors, &error);
}

static void examine(Options *options, const Client *client, Errors *errors, Warnings *warnings,
                    bool *is_black) {
  Error error;
  live_check_open(options, client);
  check_begin(CHECK_TOP_LEVEL);
  if (!files_exist(options->files.items, &error) || !take_open(options, &error) ||
      !playback_open(options, client, &error)) {
    check_close();
    add_own_error(errors, &error);
    return;
  }
  check_end(!app_fault(0) && !app_should_quit());
  if (options->played)
    run_take(errors);
  else
    run_frames();
  gather_errors(errors);
  *warnings = live_check_conclude(NULL);
  *is_black = check_saw_only_black();
  check_close();
  app_close();
}

static void add_entry(json_object *list, const Error *error, const char *advice) {
  char *message = advice ? string_format("%s\n%s", error->message, advice) : string_copy(error->message);
  json_object_array_add(list, answer_place(error->file, error->line, "message", message));
  free(message);
}

static void write_json(FILE *output, const Errors *errors, const Warnings *warnings) {
  json_object *root = json_object_new_object(), *lists[] = {json_object_new_array(), json_object_new_array()};
  ARRAY_EACH (error, *errors) add_entry(lists[0], error, NULL);
  ARRAY_EACH (warning, *warnings) add_entry(lists[1], &warning->error, warning->advice);
  json_object_object_add(root, "errors", lists[0]);
  json_object_object_add(root, "warnings", lists[1]);
  answer_send(output, root);
}

int check_run(Options *options, const Client *client) {
  Errors errors = {0};
  Warnings warnings = {0};
  signals_install();
  setvbuf(stdout, NULL, _IOLBF, 0);
  FILE *json = options->json ? terminal_take_output() : NULL;
  bool is_black = false;
  examine(options, client, &errors, &warnings, &is_black);
  if (json) {
    write_json(json, &errors, &warnings);
    fclose(json);
  } else if (errors.count + warnings.count == 0) {
    printf("%s: nothing found%s\n", options->files.items[0],
           is_black ? ", though the picture is black so far" : "");
  }
  int status = errors.count > 0 || app.exit_status;
  ARRAY_FREE(errors);
  ARRAY_FREE(warnings);
  return status;
}
