// Turns voices into samples, with no click where one starts late, stops or jumps. Whoever has one calls
// mixer_close.
#pragma once

#include "sound/playing.h"

// How the sketch's clock stands to the real one.
typedef struct {
  double time, at; // what the first read when the second read `at`
  double speed;    // 0 while it stands still
} Pace;

// A sketch that has shown no frame for longer than this is stuck, and its sound stops.
static const double PACE_LONGEST_STEP = 2;

typedef struct Channel Channel;

// All zeros is a new one.
typedef struct {
  ARRAY(Channel *) channels;
} Mixer;

// Only the main thread may call these two.
void mixer_set_voices(Mixer *mixer, const Voices *voices);
void mixer_close(Mixer *mixer);

// Gives exactly the samples from that time of the sketch's on.
void mixer_render(Mixer *mixer, int64_t time, size_t count, Stereo *out);
// Gives what is to be heard from that real time on. It goes on from the last call's samples, a little faster
// or slower where that keeps it with the sketch, and never waits for a decoder.
void mixer_follow(Mixer *mixer, Pace pace, double heard_at, size_t count, Stereo *out);
