// Records the live picture, with no overlay, to luster-001.mp4 or the next free number in the current folder.
// The clip follows the real clock. Outcomes are logged, and no failure here ends the session.
#pragma once

#include "sound/mixer.h"

// Starts a clip, or finishes and saves the one under way.
void live_recording_toggle(void);
// Call it between frames on every turn of the loop, paused or not. It takes the sound, and the picture if
// that has changed.
void live_recording_update(Pace pace);
// Finishes and saves the clip under way, if any. Call it before the display closes.
void live_recording_stop(void);

bool live_recording_is_on(void);
double live_recording_seconds(void);
// What became of the last clip, such as "saved luster-001.mp4", for the window to show. Each is given once,
// and is good until the next call of any function here; otherwise NULL.
const char *live_recording_take_news(void);
