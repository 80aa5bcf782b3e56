// Gathers what plays while a video is made, and adds it to that video afterwards. A silent one costs nothing.
// Whoever has one calls soundtrack_close.
#pragma once

#include "formats/video/video.h"
#include "sound/mixer.h"

// All zeros is an empty one.
typedef struct {
  Mixer mixer;
  Samples *samples; // NULL until something is heard
  int64_t length;
} Soundtrack;

// Adds what is playing now, from that time of the sketch's, until the soundtrack is `length` samples long.
bool soundtrack_add(Soundtrack *soundtrack, double time, int64_t length, Error *error);
// The same for a live run, for a soundtrack that began at that real time.
bool soundtrack_follow(Soundtrack *soundtrack, Pace pace, double began_at, int64_t length, Error *error);
// Gives the video a track even if nothing has been heard, in case a sketch holds a sound.
bool soundtrack_expect_sound(Soundtrack *soundtrack, Error *error);
// Puts it into the finished video, which lasts so many seconds. A failure leaves that as it was.
bool soundtrack_dub(const Soundtrack *soundtrack, const VideoSpec *video, double seconds, Error *error);
void soundtrack_close(Soundtrack *soundtrack);
