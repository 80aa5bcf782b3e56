#include "outside/effects.h"

#include "base/hash.h"
#include "base/root.h"
#include "base/text.h"
#include "host/sources.h"
#include "outside/open_files.h"
#include "session/app.h"
#include "session/run.h"

#include <errno.h>

static struct {
  bool is_in_frame;
  Effects now;
  ARRAY(char *) changed;
  Map is_changed;
} effects;

static void forget_changes(void) {
  ARRAY_EACH (path, effects.changed) free(*path);
  ARRAY_FREE(effects.changed);
  map_free(&effects.is_changed);
}
ROOT_STATE(effects, LIFETIME_RUN, forget_changes)

void effects_enter(Effects now) {
  effects.is_in_frame = true;
  effects.now = now;
}

void effects_leave(void) {
  effects.is_in_frame = false;
  effects.now = EFFECTS_DONE;
}

bool effects_are_done(void) { return effects.now == EFFECTS_DONE; }

bool effects_are_in_frame(void) { return effects.is_in_frame; }

bool effects_are_new_step(void) {
  return effects.is_in_frame && effects.now == EFFECTS_DONE && frame_now()->phase == PHASE_STEP;
}

bool effects_are_silent(void) { return effects.now == EFFECTS_SILENT; }

bool effects_withhold(void) { return run_withhold_effect() || effects.now != EFFECTS_DONE; }

int64_t effects_record(uint64_t question, Reply reply) {
  if (effects.now == EFFECTS_DONE) journal_record(question, reply);
  return reply.number;
}

int64_t effects_result(bool succeeded) { return succeeded ? 0 : -errno; }

void effects_note_change(const char *path) {
  if (app.options->command != COMMAND_RUN) return;
  int *known = map_slot(&effects.is_changed, hash_string(0, path) | 1);
  if (*known < 0) ARRAY_PUSH(effects.changed, string_copy(path));
  *known = 1;
}

// A file that is open for writing looks half saved, so a watched one stays closed between frames.
void effects_ignore_own_writes(void) {
  ARRAY_EACH (path, effects.changed)
    if (watch_ignore_own_write(sources_watch(), *path)) open_files_close_path(*path);
  forget_changes();
}
