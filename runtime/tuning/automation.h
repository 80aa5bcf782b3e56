// How each parameter has been moved, frame by frame. A restore leaves it alone, so no seek loses any tuning.
#pragma once

#include "formats/take/take_data.h"
#include "tuning/parameters.h"

// Gives what has been tuned since the last call a keyframe at `from`, in place of any from there on.
void automation_record(int from);
// Gives the parameters their values for this frame.
void automation_play(int frame);
// Drops the keyframes from this frame on, but starts there the last value that each was given by hand.
void automation_truncate(int frame);
// For a new run: each parameter's last value by hand holds from the start, and the rest follow `played`.
void automation_restart(const ParameterTracks *played);
// Counts the times that a parameter has been moved by hand.
unsigned automation_tunings(void);
// What a take should hold of it. The caller frees the tracks.
ParameterTracks automation_copy(void);
// Reports, once each, a played parameter that is gone or cannot take its value. The error names no file.
bool automation_take_mismatch(Error *error);

// For the registry.

void automation_note_tuned(const Parameter *parameter);
// It has just taken its value from --set.
void automation_note_set(const Parameter *parameter);
void automation_note_saved(const Parameter *parameter);
// Whether its default is no news. Each seek to before the save of a default brings that save again.
bool automation_knows_default(const Parameter *parameter);
// The present value of one that has just been declared. False if it was never moved.
bool automation_start_value(const Parameter *parameter, double value[4], bool *is_tuned);
// The last value that it was given by hand, which may lie ahead. False if there is none.
bool automation_last_value(const Parameter *parameter, double value[4]);
