#include "sound/fft.h"

#include "base/memory.h"
#include "base/root.h"
#include "os/program.h"

#include <kiss_fftr.h>
#include <math.h>

enum { MAX_SIZE = 2048 };

static const struct {
  int size;
  double terms[3]; // of the window's sum of cosines
} KINDS[] = {[FFT_BLACKMAN_2048] = {2048, {0.42, -0.5, 0.08}}, [FFT_HANN_1024] = {1024, {0.5, -0.5, 0}}};

static struct {
  union {
    struct {
      __typeof__(kiss_fftr_alloc) *alloc;
      __typeof__(kiss_fftr) *transform;
    };
    void *functions[2];
  };
  kiss_fftr_cfg plans[FFT_KINDS];
  float *windows[FFT_KINDS];
} fft;

static void release(void) {
  for (int kind = 0; kind < FFT_KINDS; kind++) free(fft.plans[kind]), free(fft.windows[kind]);
}
ROOT_STATE(fft, LIFETIME_CONTEXT, release)

bool fft_prepare(Error *error) {
  if (fft.plans[0]) return true;
  if (!program_load_library(KISSFFT_FILE, (const char *[]){"kiss_fftr_alloc", "kiss_fftr", NULL},
                            fft.functions, error))
    return false;
  for (int kind = 0; kind < FFT_KINDS; kind++) {
    int size = KINDS[kind].size;
    if (!(fft.plans[kind] = fft.alloc(size, 0, NULL, NULL))) memory_run_out();
    fft.windows[kind] = memory_new((size_t)size, sizeof(float));
    for (int i = 0; i < size; i++) {
      double sum = 0;
      for (int term = 0; term < 3; term++) sum += KINDS[kind].terms[term] * cos(2 * M_PI * term * i / size);
      fft.windows[kind][i] = (float)(sum / size);
    }
  }
  return true;
}

void fft_magnitudes(FftKind kind, const float *samples, float *magnitudes) {
  float windowed[MAX_SIZE];
  kiss_fft_cpx bins[MAX_SIZE / 2 + 1];
  for (int i = 0; i < KINDS[kind].size; i++) windowed[i] = samples[i] * fft.windows[kind][i];
  fft.transform(fft.plans[kind], windowed, bins);
  for (int i = 0; i < KINDS[kind].size / 2; i++)
    magnitudes[i] = sqrtf(bins[i].r * bins[i].r + bins[i].i * bins[i].i);
}
