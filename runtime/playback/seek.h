// Going to another frame: by restoring a checkpoint and replaying the take from there. It goes in stages, so
// that the window stays alive on a long way.
#pragma once

#include "base/error.h"

typedef enum { SEEK_UNDER_WAY, SEEK_ARRIVED, SEEK_FAILED } SeekResult;

// Sets out for the moment before that frame. A seek that is under way takes it as its new target.
void seek_begin(int frame);
// Sets out from nothing, with today's files, for the present frame.
void seek_begin_replay(void);
// Runs frames for about so long. One that fails ends the seek as seek_cancel does.
SeekResult seek_advance(double seconds, Error *error);
// Stops where it has got to. One that began from nothing goes back to where it set out.
void seek_cancel(void);

typedef struct {
  bool is_under_way, is_replay;
  bool is_slow; // it has outlasted a stage
  int from, target;
} SeekProgress;

SeekProgress seek_progress(void);

// After a frame has failed: if a save or a parameter may mend it, goes back to the state before that frame.
void seek_before_mending(void);
