// The output device of a live run. Nothing is opened until there is something to hear.
#pragma once

#include "sound/mixer.h"

// Starts to open the device, unless that has been done.
void speaker_prepare(void);
// The same, but waits a moment for the first try to end. Returns whether it had to.
bool speaker_open(void);
// Has it play what is playing now, at this pace.
void speaker_follow(Pace pace);
