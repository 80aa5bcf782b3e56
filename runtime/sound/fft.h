// Spectra, through KISS FFT. For the main thread only.
#pragma once

#include "base/error.h"

typedef enum { FFT_BLACKMAN_2048, FFT_HANN_1024, FFT_KINDS } FftKind;

// Loads the library. It comes before the first spectrum.
bool fft_prepare(Error *error);
// Gives half as many magnitudes as there are samples, each divided by the number of samples.
void fft_magnitudes(FftKind kind, const float *samples, float *magnitudes);
