#include "sound/voice.h"

#include "base/hash.h"

#include <string.h>

uint64_t voice_identity(const Voice *voice) {
  if (!voice->samples) return 0;
  int64_t facts[] = {voice->start, voice->from, llround(voice->period), voice->loops};
  return hash_bytes(samples_identity(voice->samples), facts, sizeof facts) | 1;
}

// Gives the place in the sound, and how many samples follow before it loops.
static int64_t locate(const Voice *voice, int64_t time, bool waits, int64_t *left) {
  int64_t position = time - voice->start + voice->from;
  *left = INT64_MAX;
  if (!voice->loops) return position;
  double period = voice->period >= 1 ? voice->period
                                     : (double)samples_reach(voice->samples, position + SAMPLE_RATE, waits);
  if (period >= (double)INT64_MAX) return position;
  double turns = floor((double)position / period);
  if ((int64_t)ceil((turns + 1) * period) <= position) turns++;
  *left = (int64_t)ceil((turns + 1) * period) - position;
  return position - (int64_t)ceil(turns * period);
}

int64_t voice_position(const Voice *voice, int64_t time, bool waits) {
  if (!voice->samples || time < voice->start) return -1;
  int64_t position = locate(voice, time, waits, &(int64_t){0});
  return voice->loops || position < samples_reach(voice->samples, position + 1, waits) ? position : -1;
}

void voice_read(const Voice *voice, int64_t time, size_t count, Stereo *out, bool waits) {
  memset(out, 0, count * sizeof *out);
  int64_t end = time + (int64_t)count;
  for (int64_t at = time > voice->start ? time : voice->start, left; voice->samples && at < end; at += left) {
    int64_t position = locate(voice, at, waits, &left);
    if (left > end - at) left = end - at;
    if (left > SAMPLE_RATE) left = SAMPLE_RATE;
    samples_reach(voice->samples, position + left, waits);
    samples_read(voice->samples, position, (size_t)left, out + (at - time));
  }
}
