// Whether what the sketch does outside the process is really done. It is withheld in a frame that has run
// before, in a redraw, and in the dry run of a dropped file. The call then seems to succeed.
#pragma once

#include "outside/journal.h"

typedef enum { EFFECTS_DONE, EFFECTS_WITHHELD, EFFECTS_SILENT } Effects; // the last withholds prints too

// These two bracket a frame or a top level. Between those, as for a line at the prompt, all is done.
void effects_enter(Effects effects);
void effects_leave(void);
bool effects_are_done(void);
bool effects_are_in_frame(void);
// Whether this is a frame that moves time on, and has not run before.
bool effects_are_new_step(void);
bool effects_are_silent(void);

// Goes before each effect, and returns whether it must be left out.
bool effects_withhold(void);
// Records what a question was really answered, unless it is edited code that asks in a replay. The result is
// the reply's number.
int64_t effects_record(uint64_t question, Reply reply);
// The number for a call that has left the cause of any failure in errno.
int64_t effects_result(bool succeeded);

// The sketch has changed the file. Once the frame is over, the watch is told that this was no save.
void effects_note_change(const char *path);
void effects_ignore_own_writes(void);
