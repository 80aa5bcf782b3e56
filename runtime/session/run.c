#include "session/run.h"

#include "base/root.h"
#include "session/app.h"

static struct {
  bool has_stepped, has_withheld_effects;
  bool reads_escape, read_escape_since_save;
  bool wants_pointer, top_level_wants_pointer, reads_gamepads;
} run;
ROOT_STATE(run, LIFETIME_RUN, NULL)
ROOT_REWOUND(run)

bool run_has_stepped(void) { return run.has_stepped; }

void run_note_step(void) {
  run.has_stepped = true;
  run.reads_escape = run.read_escape_since_save;
}

void run_note_save(void) { run.read_escape_since_save = false; }

void run_note_top_level(void) { run.wants_pointer &= !run.top_level_wants_pointer; }

void run_note_escape_read(void) { run.reads_escape = run.read_escape_since_save = true; }

bool run_reads_escape(void) { return run.reads_escape; }

void run_capture_pointer(bool on) {
  run.wants_pointer = on;
  run.top_level_wants_pointer = on && frame_is_top_level();
}

bool run_wants_pointer(void) { return run.wants_pointer; }

void run_note_gamepad_read(void) { run.reads_gamepads = true; }

bool run_reads_gamepads(void) { return run.reads_gamepads; }

bool run_withhold_effect(void) { return run.has_withheld_effects = app.options->is_trial; }

bool run_has_withheld_effects(void) { return run.has_withheld_effects; }
