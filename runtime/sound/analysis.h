// What a sketch learns of a sound at one moment. The spectrum is that of a Web Audio analyser at its
// defaults, which has been read 60 times a second. It is worked out from the samples, so it depends on no
// earlier frame.
#pragma once

#include "sound/onsets.h"

enum { ANALYSIS_WINDOW = 2048, ANALYSIS_BINS = ANALYSIS_WINDOW / 2 };

// That of a sine of amplitude 1, under the window.
static const float SINE_MAGNITUDE = 0.21F;

typedef struct {
  uint64_t identity; // the same for the same results, and never 0
  int channels, wave_count;
  Stereo wave[ANALYSIS_WINDOW]; // the window, from its oldest sample
  float level;
  bool has_beat;
  float magnitudes[MIX_KINDS][ANALYSIS_BINS]; // those of single channels only where they were asked for
} Analysis;

// Holds the last analysis, and work that the next can use again.
typedef struct Analyser Analyser;

Analyser *analyser_new(void);
// Accepts NULL.
void analyser_free(Analyser *analyser);

typedef struct {
  int64_t now;                    // where the window ends
  int64_t beats_after, beats_end; // as for onsets_find
  int channels;
  bool parts_channels;
} AnalysisRequest;

// The result is good until the next call.
const Analysis *analyser_run(Analyser *analyser, const Signal *signal, AnalysisRequest request);
extern const Analysis SILENCE;

// Bands that are even in pitch from 20 Hz to 20 kHz, from 0 at -70 dB to 1 for a sine at full scale.
void analysis_spectrum(const Analysis *analysis, int count, float *bands);
// The latest samples. Where it has too few, they are stretched.
void analysis_waveform(const Analysis *analysis, Mix mix, int count, float *samples);
