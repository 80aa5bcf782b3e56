// Keeps a live run's picture and sound together.
#pragma once

#include "sound/mixer.h"

// Whether the sketch's clock must now keep to the real one, since sound is following it.
bool pacing_has_sound(void);
// For frames whose steps are fixed or recorded: so much more of the sketch's time has come due, or one step
// for 0.
void pacing_add_time(double seconds);
// Returns the next frame's step if that frame is due, and otherwise 0.
double pacing_take_step(void);
// Follows the showing of a new frame. Returns whether it waited for the speaker to open.
bool pacing_note_shown(void);
// The sketch's clock stands still, until the next frame is shown.
void pacing_stop(void);
// Tells the speaker what is playing, and returns the pace.
Pace pacing_follow(void);
