#include "sound/analysis.h"

#include "base/hash.h"
#include "base/memory.h"
#include "sound/fft.h"

#include <math.h>
#include <string.h>

// After so many readings, what is left of a sound at full scale is far below the analyser's floor.
enum { READING_INTERVAL = SAMPLE_RATE / 60, READINGS = 64 };

static const float SMOOTHING = 0.8F;
// Under the window a sine spreads its power over so many bins.
static const float NOISE_BINS = 1.727F, RANGE_DB = 70;

typedef struct {
  uint64_t identity;
  int64_t number;
  float magnitudes[ANALYSIS_BINS];
} PastReading;

struct Analyser {
  Analysis result;
  PastReading *past[MIX_KINDS];
  Onsets *onsets;
};

Analyser *analyser_new(void) {
  Analyser *analyser = memory_new(1, sizeof *analyser);
  analyser->onsets = onsets_new();
  return analyser;
}

void analyser_free(Analyser *analyser) {
  if (!analyser) return;
  for (int mix = 0; mix < MIX_KINDS; mix++) free(analyser->past[mix]);
  free(analyser->onsets);
  free(analyser);
}

static void transform(const Stereo *window, Mix mix, float *magnitudes) {
  float mono[ANALYSIS_WINDOW];
  bool is_silent = true;
  for (int i = 0; i < ANALYSIS_WINDOW; i++) is_silent &= (mono[i] = mix_down(window[i], mix)) == 0;
  if (is_silent)
    memset(magnitudes, 0, ANALYSIS_BINS * sizeof *magnitudes);
  else
    fft_magnitudes(FFT_BLACKMAN_2048, mono, magnitudes);
}

static const float *past_reading(Analyser *analyser, const Signal *signal, Mix mix, int64_t number) {
  if (!analyser->past[mix]) analyser->past[mix] = memory_new(READINGS, sizeof(PastReading));
  PastReading *reading = &analyser->past[mix][(uint64_t)number % READINGS];
  if (reading->identity == signal->identity && reading->number == number) return reading->magnitudes;
  Stereo window[ANALYSIS_WINDOW];
  signal->read(signal->source, number * READING_INTERVAL - ANALYSIS_WINDOW, ANALYSIS_WINDOW, window);
  transform(window, mix, reading->magnitudes);
  reading->identity = signal->identity;
  reading->number = number;
  return reading->magnitudes;
}

// The earlier readings lie on a fixed grid, so that frames at any times share them.
static void smooth(Analyser *analyser, const Signal *signal, Mix mix, int64_t now) {
  float *smoothed = analyser->result.magnitudes[mix], weight = 1 - SMOOTHING;
  transform(analyser->result.wave, mix, smoothed);
  for (int bin = 0; bin < ANALYSIS_BINS; bin++) smoothed[bin] *= weight;
  int64_t nearest = divide_down(now + READING_INTERVAL / 2, READING_INTERVAL);
  for (int back = 1; back < READINGS; back++) {
    const float *earlier = past_reading(analyser, signal, mix, nearest - back);
    weight *= SMOOTHING;
    for (int bin = 0; bin < ANALYSIS_BINS; bin++) smoothed[bin] += weight * earlier[bin];
  }
}

const Analysis *analyser_run(Analyser *analyser, const Signal *signal, AnalysisRequest request) {
  Analysis *result = &analyser->result;
  int64_t facts[] = {request.now, request.beats_after, request.beats_end, request.parts_channels};
  uint64_t identity = hash_bytes(signal->identity, facts, sizeof facts) | 1;
  if (result->identity == identity) return result;
  result->identity = identity;
  result->channels = request.channels;
  result->wave_count = ANALYSIS_WINDOW;
  signal->read(signal->source, request.now - ANALYSIS_WINDOW, ANALYSIS_WINDOW, result->wave);
  double power = 0;
  for (int i = 0; i < ANALYSIS_WINDOW; i++)
    power += result->wave[i][0] * result->wave[i][0] + result->wave[i][1] * result->wave[i][1];
  result->level = (float)sqrt(power / (2 * ANALYSIS_WINDOW));
  result->has_beat = onsets_find(analyser->onsets, signal, request.beats_after, request.beats_end);
  for (Mix mix = request.parts_channels ? MIX_LEFT : MIX_BOTH; mix < MIX_KINDS; mix++)
    smooth(analyser, signal, mix, request.now);
  return result;
}

const Analysis SILENCE = {.identity = 2, .channels = 1, .wave_count = ANALYSIS_WINDOW};

static float power_at(const float *magnitudes, float bin) {
  int below = (int)bin;
  float magnitude = magnitudes[below] + (magnitudes[below + 1] - magnitudes[below]) * (bin - (float)below);
  return magnitude * magnitude;
}

// A wide band has the power of all that lies in it. A narrow one is read off the curve at its middle.
static float band_power(const float *magnitudes, float low, float high) {
  if (high - low < NOISE_BINS) return power_at(magnitudes, sqrtf(low * high));
  float sum = 0;
  for (int bin = (int)(low + 0.5F); bin <= (int)(high + 0.5F); bin++)
    sum +=
        magnitudes[bin] * magnitudes[bin] * (fminf(high, (float)bin + 0.5F) - fmaxf(low, (float)bin - 0.5F));
  return sum / NOISE_BINS;
}

void analysis_spectrum(const Analysis *analysis, int count, float *bands) {
  const float lowest = 20.0F * ANALYSIS_WINDOW / SAMPLE_RATE;
  for (int i = 0; i < count; i++) {
    float power = band_power(analysis->magnitudes[MIX_BOTH], lowest * powf(1000, (float)i / (float)count),
                             lowest * powf(1000, (float)(i + 1) / (float)count));
    bands[i] = fminf(fmaxf(1 + 10 * log10f(power / (SINE_MAGNITUDE * SINE_MAGNITUDE)) / RANGE_DB, 0), 1);
  }
}

void analysis_waveform(const Analysis *analysis, Mix mix, int count, float *samples) {
  int held = analysis->wave_count;
  for (int i = 0; i < count; i++)
    samples[i] = mix_down(analysis->wave[count <= held ? held - count + i : i * held / count], mix);
}
