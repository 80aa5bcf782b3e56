#include "inspector/live_check.h"

#include "base/log.h"
#include "base/path.h"
#include "base/root.h"
#include "check/check.h"
#include "os/filesystem.h"
#include "playback/playback.h"

enum { LIVE_FRAMES = 4 };

static struct {
  const Client *checked;
  Client wrapper;
  void (*on_done)(void);
  CheckResult result;
} live;

static void forget_result(void) {
  ARRAY_FREE(live.result.warnings);
  ARRAY_FREE(live.result.notes);
  live.result = (CheckResult){0};
}
ROOT_STATE(live, LIFETIME_FILES, forget_result)

void live_check_open(const Options *options, const Client *client) {
  const Files *files = &options->inputs;
  const char *path = files->sketch ? files->sketch : files->fragment ? files->fragment : files->model;
  char *file = path_is_folder(path) ? path_join(path, "main.lua") : string_copy(path);
  check_open(file,
             files->sketch                       ? CHECK_SKETCH
             : options->command == COMMAND_CHECK ? CHECK_PART
                                                 : CHECK_SHADER,
             files->sketch ? &client->script->code : NULL);
  free(file);
}

static void print_finding(const Fault *finding) {
  log_print_warning(&finding->error);
  int index = finding->error.line - finding->excerpt.first_line;
  if (index >= 0 && index < finding->excerpt.count)
    log_info("%5d | %s", finding->error.line, finding->excerpt.lines[index]);
  log_info("%s", finding->advice);
}

Warnings live_check_conclude(Warnings *notes) {
  Warnings warnings = {0};
  Findings findings = check_conclude();
  Fault printed = {0};
  for (size_t i = 0; log_recall_warning(i, &printed.error); i++)
    if (!check_has_found(&findings, &printed.error)) ARRAY_PUSH(warnings, printed);
  ARRAY_EACH (finding, findings) {
    Fault fault = {.error = finding->problem, .advice = finding->advice};
    if (finding->verdict <= VERDICT_SUSPECT)
      ARRAY_PUSH(warnings, fault);
    else if (notes)
      ARRAY_PUSH(*notes, fault);
  }
  ARRAY_FREE(findings);
  ARRAY_EACH (warning, warnings) {
    fault_read_excerpt(warning);
    if (warning->advice) print_finding(warning);
  }
  return warnings;
}

static void step_aside(void) {
  check_close();
  app.client = live.checked;
  live.checked = NULL;
}

static void finish(void) {
  Warnings notes = {0};
  live.result.warnings = live_check_conclude(&notes);
  live.result.notes = notes;
  ARRAY_EACH (note, notes) {
    fault_read_excerpt(note);
    log_info("%s:%d: note: %s", note->error.file, note->error.line, note->error.message);
  }
  live.result.exists = true;
  live.result.revision = app.revision;
  step_aside();
  if (live.result.frames == 0)
    log_info("no frame could be examined");
  else if (live.result.warnings.count + live.result.notes.count == 0)
    log_info("frame %d: nothing found", live.result.first_frame);
  live.on_done();
}

static bool check_frame(void) {
  if (live.result.frames == 0) live.result.first_frame = frame_now()->number;
  check_begin(live.result.frames == LIVE_FRAMES - 1 ? CHECK_THOROUGH : CHECK_QUICK);
  bool good = live.checked->frame();
  check_end(good);
  live.result.frames += good;
  if (!good || playback.paused || live.result.frames == LIVE_FRAMES) finish();
  return good;
}

// What was seen before a save says nothing of the new code.
static bool reload(const char *saved_asset) {
  bool changed = live.checked->reload(saved_asset);
  if (changed || saved_asset) {
    check_close();
    live_check_open(app.options, live.checked);
    live.result.frames = 0;
  } else if (playback.paused && live.result.frames > 0) {
    finish();
  }
  return changed;
}

static void stop(void) {
  step_aside();
  app.client->stop();
}

void live_check_start(void (*done)(void)) {
  if (live.checked) return;
  forget_result();
  live.on_done = done;
  live_check_open(app.options, app.client);
  live.checked = app.client;
  live.wrapper = *live.checked;
  live.wrapper.frame = check_frame;
  live.wrapper.reload = reload;
  live.wrapper.stop = stop;
  app.client = &live.wrapper;
  if (!playback.paused) return;
  playback_redraw();
  if (live.checked) finish(); // there was no frame to draw again
}

bool live_check_is_running(void) { return live.checked != NULL; }

const CheckResult *live_check_result(void) { return &live.result; }
