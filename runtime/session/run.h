// What the session has learnt of the sketch since it started.
#pragma once

#include <stdbool.h>

// Whether a frame has run through.
bool run_has_stepped(void);
void run_note_step(void);
void run_note_save(void);

// A sketch that reads the Escape key takes it from Luster, until the code of a later save does not.
void run_note_escape_read(void);
bool run_reads_escape(void);

// A wish of the top level's lasts until that runs again, since a save may have removed it.
void run_note_top_level(void);
void run_capture_pointer(bool on);
bool run_wants_pointer(void);

void run_note_gamepad_read(void);
bool run_reads_gamepads(void);

// Goes before anything that a sketch does to the outside world. True in a trial run, where it must be left
// out.
bool run_withhold_effect(void);
bool run_has_withheld_effects(void);
