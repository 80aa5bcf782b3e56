#include "app/diagnosis.h"

#include "app/app.h"
#include "base/log.h"
#include "base/path.h"
#include "draw/exam.h"

enum { LIVE_FRAMES = 4 };

// While it runs, a client that wraps the real one takes its place, so that other frames pay nothing.
static const Client *examined;
static Client examiner;
static void (*on_done)(void);
static Diagnosis result;

void diagnosis_open_exam(const Options *options) {
  const Files *files = &options->inputs;
  const char *path = files->sketch ? files->sketch : files->fragment ? files->fragment : files->model;
  char *file = path_is_folder(path) ? path_join(path, "main.lua") : string_copy(path);
  exam_open(file, files->sketch ? EXAM_SKETCH : options->command == COMMAND_CHECK ? EXAM_PART : EXAM_SHADER);
  free(file);
}

static void print_finding(const Fault *finding) {
  log_print_warning(&finding->error);
  int index = finding->error.line - finding->excerpt.first_line;
  if (index >= 0 && index < finding->excerpt.count)
    log_info("%5d | %s", finding->error.line, finding->excerpt.lines[index]);
  log_info("%s", finding->advice);
}

Warnings diagnosis_conclude(void) {
  Warnings warnings = {0};
  for (Fault printed = {0}; log_recall_warning(warnings.count, &printed.error);)
    ARRAY_PUSH(warnings, printed);
  Findings findings = exam_conclude();
  ARRAY_EACH (finding, findings)
    ARRAY_PUSH(warnings, (Fault){.error = finding->problem, .advice = finding->advice});
  ARRAY_FREE(findings);
  ARRAY_EACH (warning, warnings) {
    fault_read_excerpt(warning);
    if (warning->advice) print_finding(warning);
  }
  return warnings;
}

static void step_aside(void) {
  exam_close();
  app.client = examined;
  examined = NULL;
}

static void finish(void) {
  result.warnings = diagnosis_conclude();
  result.exists = true;
  step_aside();
  if (result.frames == 0)
    log_info("no frame could be examined");
  else if (result.warnings.count == 0)
    log_info("frame %d: nothing found", result.first_frame);
  on_done();
}

static bool examine_frame(bool advance) {
  if (result.frames == 0) result.first_frame = app.frame;
  exam_begin(result.frames == LIVE_FRAMES - 1 ? EXAM_THOROUGH : EXAM_QUICK);
  bool good = examined->frame(advance);
  exam_end(good);
  result.frames += good;
  if (!good || app.paused || result.frames == LIVE_FRAMES) finish();
  return good;
}

// What was seen before a save says nothing of the new code.
static bool reload(const char *saved_asset) {
  bool changed = examined->reload(saved_asset);
  if (changed || saved_asset) {
    exam_close();
    diagnosis_open_exam(app.options);
    result.frames = 0;
  } else if (app.paused && result.frames > 0) {
    finish();
  }
  return changed;
}

static void stop(void) {
  step_aside();
  app.client->stop();
}

void diagnosis_start(void (*done)(void)) {
  if (examined) return;
  diagnosis_close();
  on_done = done;
  diagnosis_open_exam(app.options);
  examined = app.client;
  examiner = *examined;
  examiner.frame = examine_frame;
  examiner.reload = reload;
  examiner.stop = stop;
  app.client = &examiner;
  if (!app.paused) return;
  app_redraw();
  if (examined) finish(); // there was no frame to draw again
}

bool diagnosis_is_running(void) { return examined != NULL; }

const Diagnosis *diagnosis_result(void) { return &result; }

void diagnosis_close(void) {
  ARRAY_FREE(result.warnings);
  result = (Diagnosis){0};
}
