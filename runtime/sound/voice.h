// One playing of a sound. It is plain data, from which what is heard at any time follows.
#pragma once

#include "sound/samples.h"

#include <math.h>

// Times are in samples.
typedef struct {
  Samples *samples; // NULL for silence
  int64_t start;    // on the sketch's clock
  int64_t from;     // where in the sound it starts
  double period;    // of its loop, where that is not the sound's length; otherwise 0
  bool loops;
  float volume;
} Voice;

static inline int64_t samples_in(double seconds) { return llround(seconds * SAMPLE_RATE); }

// Identifies what it plays and when, whatever its volume.
uint64_t voice_identity(const Voice *voice);
// Where in the sound it is at a time, or -1 if it has not begun or is over. Unless it `waits` for the
// decoder, it may not know the sound's end.
int64_t voice_position(const Voice *voice, int64_t time, bool waits);
// Reads from a time on the sketch's clock, at full volume. Unless it `waits`, any thread may call it.
void voice_read(const Voice *voice, int64_t time, size_t count, Stereo *out, bool waits);
