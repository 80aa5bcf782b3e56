// Checks the frames of a live run, on request, and keeps what it found.
#pragma once

#include "session/client.h"
#include "session/options.h"

// Each is a warning, with its source lines, and its advice if it has any.
typedef ARRAY(Fault) Warnings;

// Opens a check of the file that is being run.
void live_check_open(const Options *options, const Client *client);
// The warnings that the run has printed, and then the check's findings, which this prints. What it
// would let pass goes to `notes`, unless that is NULL. The caller frees both arrays.
Warnings live_check_conclude(Warnings *notes);

// Checks the next few frames, or a paused one by drawing it again. `done` is called afterwards.
void live_check_start(void (*done)(void));
bool live_check_is_running(void);

typedef struct {
  Warnings warnings, notes;
  int first_frame, frames; // no frames if none could run
  unsigned revision;       // the app's, at the time
  bool exists;
} CheckResult;

// The last one.
const CheckResult *live_check_result(void);
