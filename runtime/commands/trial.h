// A trial run: a second Luster, with a hidden window, runs some files up to the end of their first frame.
// Whatever they do there, a crash included, cannot touch the state of this one. It writes no file
// and runs no command for a sketch, so those happen once, in the real run.
#pragma once

#include "session/client.h"
#include "session/options.h"

// The first argument of that second Luster. An ordinary command line follows.
#define TRIAL_FLAG "--trial-run"

typedef struct {
  Fault fault;      // it has no message if all went well
  bool is_doubtful; // the fault came after a file or a command was left out, which may be its cause
} TrialResult;

// Waits for a trial at the screen's present size.
bool trial_passes(const Options *options, TrialResult *result);
// The other side. Returns the exit status.
int trial_serve(const Options *options, const Client *sketch_client);
