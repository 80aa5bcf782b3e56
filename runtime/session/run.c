#include "session/run.h"

#include "base/root.h"
#include "session/app.h"

static struct {
  bool has_stepped, has_withheld_effects;
  bool reads_escape, read_escape_since_save;
} run;
ROOT_STATE(run, LIFETIME_RUN, NULL)
ROOT_REWOUND(run)

bool run_has_stepped(void) { return run.has_stepped; }

void run_note_step(void) {
  run.has_stepped = true;
  run.reads_escape = run.read_escape_since_save;
}

void run_note_save(void) { run.read_escape_since_save = false; }

void run_note_escape_read(void) { run.reads_escape = run.read_escape_since_save = true; }

bool run_reads_escape(void) { return run.reads_escape; }

bool run_withhold_effect(void) { return run.has_withheld_effects = app.options->is_trial; }

bool run_has_withheld_effects(void) { return run.has_withheld_effects; }
