// A trial run: a second Luster, with a hidden window, runs some files up to the end of their first frame.
// Whatever they do there, a crash included, cannot touch the state of this one.
#pragma once

#include "session/client.h"
#include "session/options.h"

// The first argument of that second Luster. An ordinary command line follows.
#define TRIAL_FLAG "--trial-run"

// Waits for a trial at the screen's present size. Fills `fault` if it fails.
bool trial_passes(const Options *options, Fault *fault);
// The other side. Returns the exit status.
int trial_serve(const Options *options, const Client *sketch_client);
