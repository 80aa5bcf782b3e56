// A video or an animation, from which the frame for any time can be had. A thread decodes a little way ahead
// of the last time that was asked for, into a fixed amount of memory.
#pragma once

#include "base/error.h"

#include <math.h>
#include <stdint.h>

typedef struct {
  int width, height;
  double duration, rate;
  bool has_alpha, has_sound, loops;
} ClipFacts;

typedef struct Clip Clip;

// Takes RGBA with straight alpha, in rows from the bottom. `identity` is the same for the same frame, and
// never 0.
typedef void (*FrameTaker)(void *context, const uint8_t *pixels, uint64_t identity);

// One that `is_heard` holds its last frame until its sound has ended. The caller has the one share. Errors
// name the file.
Clip *clip_open(const char *path, bool loops, bool is_heard, int max_side, Error *error);
// These two accept NULL.
Clip *clip_share(Clip *clip);
void clip_let_go(Clip *clip);
const ClipFacts *clip_facts(const Clip *clip);
// Where in the clip it is at that time.
static inline double clip_position(const Clip *clip, double time) {
  const ClipFacts *facts = clip_facts(clip);
  return facts->loops ? fmod(time, facts->duration) : fmin(time, facts->duration);
}
// Gives the frame for that time. Unless it `waits`, it gives the latest that it has from before then, if any.
// It fails if the file can no longer be read.
bool clip_show(Clip *clip, double time, bool waits, FrameTaker take, void *context, Error *error);
// The same for time 0, without sending the decoder back there.
bool clip_show_opening(Clip *clip, FrameTaker take, void *context, Error *error);
// Ends the decoder and frees the frames, until the next clip_show.
void clip_rest(Clip *clip);
