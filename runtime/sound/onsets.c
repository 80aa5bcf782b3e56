// An onset is a peak of the spectral flux: how much louder the bands are than they have just been. Comparing
// with the loudest of several moments ignores the ripple of a steady tone, and the flicker of noise.
#include "sound/onsets.h"

#include "base/memory.h"
#include "sound/fft.h"

#include <math.h>

enum { SIZE = 1024, HOP = 256, BANDS = 32, REMEMBERED = 64, MOST_HOPS = 1024 };
// In hops.
enum { AHEAD = ONSET_LOOKAHEAD / HOP, COMPARED = 5, QUIET_BEFORE = 12, AVERAGED = 40 };

static const float COMPRESSION = 1000, LEAST_FLUX = 2.5F, ABOVE_AVERAGE = 3;

typedef struct {
  uint64_t identity;
  int64_t hop;
  float levels[BANDS], energy, flux; // the flux is negative until it is needed
} Moment;

struct Onsets {
  Moment moments[REMEMBERED];
};

Onsets *onsets_new(void) { return memory_new(1, sizeof(Onsets)); }

static Moment *moment_at(Onsets *onsets, const Signal *signal, int64_t hop) {
  Moment *moment = &onsets->moments[(uint64_t)hop % REMEMBERED];
  if (moment->identity == signal->identity && moment->hop == hop) return moment;
  *moment = (Moment){signal->identity, hop, .flux = -1};
  Stereo stereo[SIZE];
  float mono[SIZE], magnitudes[SIZE / 2];
  signal->read(signal->source, hop * HOP - SIZE, SIZE, stereo);
  for (int i = 0; i < SIZE; i++) mono[i] = mix_down(stereo[i], MIX_BOTH);
  fft_magnitudes(FFT_HANN_1024, mono, magnitudes);
  // The bands are even in pitch up to 16 kHz, where they are wider than a bin.
  for (int band = 0, bin = 1; band < BANDS; band++) {
    float energy = 0, end = fmaxf(powf(372, (float)(band + 1) / BANDS), (float)bin + 1);
    for (; (float)bin + 1 <= end; bin++) energy += magnitudes[bin] * magnitudes[bin];
    moment->levels[band] = log1pf(COMPRESSION * sqrtf(energy));
    moment->energy += energy;
  }
  return moment;
}

static float flux_at(Onsets *onsets, const Signal *signal, int64_t hop) {
  Moment *moment = moment_at(onsets, signal, hop);
  if (moment->flux >= 0) return moment->flux;
  float loudest[BANDS] = {0};
  for (int back = 2; back <= COMPARED; back++) {
    const Moment *earlier = moment_at(onsets, signal, hop - back);
    for (int band = 0; band < BANDS; band++) loudest[band] = fmaxf(loudest[band], earlier->levels[band]);
  }
  moment->flux = 0;
  for (int band = 0; band < BANDS; band++) moment->flux += fmaxf(moment->levels[band] - loudest[band], 0);
  return moment->flux;
}

static bool is_onset(Onsets *onsets, const Signal *signal, int64_t hop) {
  float flux = flux_at(onsets, signal, hop), sum = 0;
  if (flux < LEAST_FLUX) return false;
  for (int ahead = 1; ahead <= AHEAD; ahead++)
    if (flux_at(onsets, signal, hop + ahead) > flux) return false;
  for (int back = 1; back <= AVERAGED; back++) {
    float earlier = flux_at(onsets, signal, hop - back);
    if (back <= QUIET_BEFORE && earlier >= flux) return false;
    sum += earlier;
  }
  // A note that is cut off clicks too.
  return flux > LEAST_FLUX + ABOVE_AVERAGE * sum / AVERAGED &&
         moment_at(onsets, signal, hop + AHEAD)->energy >=
             moment_at(onsets, signal, hop - COMPARED)->energy / 2;
}

bool onsets_find(Onsets *onsets, const Signal *signal, int64_t from, int64_t to) {
  int64_t first = divide_down(from, HOP) + 1, last = divide_down(to, HOP);
  for (int64_t hop = last - first < MOST_HOPS ? first : last - MOST_HOPS; hop <= last; hop++)
    if (is_onset(onsets, signal, hop)) return true;
  return false;
}
