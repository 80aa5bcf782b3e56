#include "sound/stand_in_tune.h"

#include "base/memory.h"

#include <math.h>

enum { BEAT = SAMPLE_RATE / 2, BEATS = 8, LENGTH = BEATS * BEAT };

static double saw(double cycles) { return 2 * (cycles - floor(cycles)) - 1; }

// A kick, a hat, a bass line and an arpeggio, which between them reach every part of the spectrum.
static double sample_at(int index, double noise) {
  static const int ROOTS[BEATS] = {0, 0, -4, -4, 3, 3, -2, -2}, ARPEGGIO[] = {24, 31, 36, 43};
  double beat = (double)(index % BEAT) / SAMPLE_RATE, step = fmod(beat, 0.125),
         offbeat = fmod(beat + 0.25, 0.5);
  int root = ROOTS[index / BEAT];
  double bass = 55 * exp2(root / 12.0), lead = bass * exp2(ARPEGGIO[(int)(beat * 8)] / 12.0);
  return 0.5 * exp(-10 * beat) * sin(2 * M_PI * (48 * beat + 3 * (1 - exp(-35 * beat)))) +
         0.12 * exp(-40 * offbeat) * noise + 0.1 * saw(bass * beat) * fmin(beat * 8, 1) +
         0.08 * exp(-14 * step) * saw(lead * step);
}

Samples *stand_in_tune(Error *error) {
  Samples *samples = samples_new(LENGTH, error);
  if (!samples) return NULL;
  Stereo *tune = memory_new(LENGTH, sizeof *tune);
  uint32_t seed = 1;
  for (int i = 0; i < LENGTH; i++) {
    seed = seed * 1664525 + 1013904223;
    tune[i][0] = tune[i][1] = (float)sample_at(i, seed / 2147483648.0 - 1);
  }
  bool written = samples_write(samples, 0, LENGTH, tune, error);
  free(tune);
  if (written) return samples;
  samples_let_go(samples);
  return NULL;
}
