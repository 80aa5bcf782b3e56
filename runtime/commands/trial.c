#include "commands/trial.h"

#include "commands/answers.h"
#include "gpu/device.h"
#include "os/filesystem.h"
#include "os/process.h"
#include "os/program.h"
#include "os/signals.h"
#include "os/task.h"
#include "os/terminal.h"
#include "playback/playback.h"
#include "render/screen.h"
#include "session/run.h"

#include <stdio.h>

// Only work that the watchdog cannot stop takes this long, such as a shader that never ends.
enum { MOST_SECONDS = 60 };

static const double POLL_SECONDS = 0.02;

// The screen goes to the child's standard input. The result comes back.
typedef struct {
  ARRAY(char *) words;
  ScreenSpec screen;
  TrialResult *result;
} Trial;

#define ADD_WORD(trial, ...) ARRAY_PUSH((trial)->words, string_format(__VA_ARGS__))

static void write_command_line(Trial *trial, const Options *options) {
  ARRAY_PUSH(trial->words, program_path());
  ADD_WORD(trial, TRIAL_FLAG);
  ADD_WORD(trial, "--seed=%lld", options->seed);
  ADD_WORD(trial, "--timeout=%.17g", options->timeout);
  ADD_WORD(trial, "--max-memory=%zu", options->max_memory >> 20);
  ADD_WORD(trial, "--max-gpu-memory=%zu", options->max_gpu_memory >> 20);
  if (options->width) ADD_WORD(trial, "--size=%dx%d", options->width, options->height);
  if (options->samples) ADD_WORD(trial, "--samples=%d", options->samples);
  if (options->fps > 0) ADD_WORD(trial, "--fps=%.17g", options->fps);
  if (options->dialect) ADD_WORD(trial, "--dialect=%s", options->dialect);
  if (options->microphone) ADD_WORD(trial, "--microphone=%s", options->microphone);
  if (options->camera && path_is_file(options->camera)) ADD_WORD(trial, "--camera=%s", options->camera);
  if (options->transparent) ADD_WORD(trial, "--transparent");
  if (options->webgl) ADD_WORD(trial, "--webgl");
  if (options->no_batching) ADD_WORD(trial, "--no-batching");
  ARRAY_EACH (setting, options->settings) ADD_WORD(trial, "--set=%s", *setting);
  for (const char *const *each = options->include_folders.items; each && *each; each++)
    ADD_WORD(trial, "--include=%s", *each);
  for (const char *const *each = options->macros.items; each && *each; each++)
    ADD_WORD(trial, "--define=%s", *each);
  ADD_WORD(trial, "--");
  for (const char *const *each = options->files.items; *each; each++) ADD_WORD(trial, "%s", *each);
  ARRAY_PUSH(trial->words, NULL);
}

// The child is sheltered so that the commands which it has left running end with it.
static void run_child(void *argument) {
  Trial *trial = argument;
  Process child;
  Error error;
  bool answered = process_start_sheltered(&child, (const char *const *)trial->words.items, &error);
  snprintf(child.name, sizeof child.name, "its trial run");
  child.max_seconds = MOST_SECONDS;
  answered = answered && process_write(&child, &trial->screen, sizeof trial->screen, &error) &&
             process_read(&child, trial->result, sizeof *trial->result, &error);
  process_kill(&child);
  if (!answered) *trial->result = (TrialResult){.fault.error = error};
  trial->result->fault.advice = NULL;
}

bool trial_passes(const Options *options, TrialResult *result) {
  Trial trial = {.screen = *screen_spec(), .result = result};
  write_command_line(&trial, options);
  Task *task = task_start(run_child, &trial);
  while (!task_wait(task, POLL_SECONDS))
    if (signals_want_exit()) task_cancel(task);
  task_finish(task);
  ARRAY_EACH (word, trial.words) free(*word);
  ARRAY_FREE(trial.words);
  Error *error = &result->fault.error;
  if (!error->message[0]) return true;
  return error->file[0] ? false : error_at(error, options->files.items[0], 0, "%s", error->message);
}

static void run_first_frame(ScreenSpec screen, Fault *fault) {
  screen.samples = screen_spec()->samples;
  if (!screen_configure(&screen, &fault->error)) return;
  playback_restart();
  if (!app_fault(0) && !app_should_quit()) playback_step(0);
  gpu_finish();
  if (app_fault(0))
    *fault = *app_fault(0);
  else if (app_should_quit())
    error_set(&fault->error, "it quits at once, with status %d", app.exit_status);
}

int trial_serve(const Options *options, const Client *sketch_client) {
  ScreenSpec screen;
  if (fread(&screen, sizeof screen, 1, stdin) != 1) return STATUS_USAGE;
  terminal_drop_input();
  FILE *output = terminal_take_output();
  signals_install();
  TrialResult result = {0};
  bool opened = app_open(options, sketch_client, &result.fault.error);
  if (opened) {
    result.fault = (Fault){0};
    run_first_frame(screen, &result.fault);
  }
  result.is_doubtful = run_has_withheld_effects();
  bool sent = fwrite(&result, sizeof result, 1, output) == 1;
  sent &= fclose(output) == 0;
  if (opened) app_close();
  return sent ? 0 : STATUS_FAULT;
}
