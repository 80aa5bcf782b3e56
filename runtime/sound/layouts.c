#include "sound/layouts.h"

#include <math.h>

void layout_size(SoundLayout layout, int width, int channels, int size[2]) {
  size[0] = layout == SOUND_AS_SHADERTOY ? 512 : layout == SOUND_AS_GLSLVIEWER ? 256 : width;
  size[1] = layout == SOUND_AS_SHADERTOY ? 2 : layout == SOUND_AS_GLSLVIEWER ? 1 : channels;
}

bool layout_parts_channels(SoundLayout layout) { return layout == SOUND_AS_ISF_SPECTRUM; }

static uint8_t to_byte(float value) { return (uint8_t)fminf(fmaxf(value, 0), UINT8_MAX); }

// Web Audio's bytes run from -100 to -30 dB.
static uint8_t magnitude_byte(float magnitude) {
  return to_byte(UINT8_MAX * (20 * log10f(magnitude) + 100) / 70);
}

static uint8_t sample_byte(float sample) { return to_byte(128 * (1 + sample)); }

static float loudest(const float *magnitudes, int column, int columns, int bins) {
  int first = column * bins / columns;
  float most = magnitudes[first];
  for (int bin = first + 1; bin < (column + 1) * bins / columns; bin++) most = fmaxf(most, magnitudes[bin]);
  return most;
}

static void put(uint8_t **texel, uint8_t red, uint8_t green, uint8_t blue) {
  memcpy(*texel, (uint8_t[]){red, green, blue, UINT8_MAX}, 4);
  *texel += 4;
}

// glslViewer shows the root of a transform of 1,024 points that has no window and no scaling.
static void fill_glslviewer(const Analysis *analysis, int width, uint8_t *texels) {
  float wave[ANALYSIS_WINDOW], peak = -1;
  analysis_waveform(analysis, MIX_BOTH, width, wave);
  for (int x = 0; x < width; x++) peak = fmaxf(peak, wave[x]);
  for (int x = 0; x < width; x++) {
    float magnitude = loudest(analysis->magnitudes[MIX_BOTH], x, width, 2 * width) * 512 / SINE_MAGNITUDE;
    put(&texels, to_byte(50 * sqrtf(magnitude)), sample_byte(wave[x]), sample_byte(peak));
  }
}

static void fill_isf_row(SoundLayout layout, const Analysis *analysis, Mix mix, int width, uint8_t *texels) {
  float wave[SOUND_MAX_WIDTH];
  if (layout == SOUND_AS_ISF_WAVE) analysis_waveform(analysis, mix, width, wave);
  for (int x = 0; x < width; x++) {
    uint8_t grey = layout == SOUND_AS_ISF_WAVE
                       ? sample_byte(wave[x])
                       : magnitude_byte(loudest(analysis->magnitudes[mix], x, width, ANALYSIS_BINS));
    put(&texels, grey, grey, grey);
  }
}

void layout_fill(SoundLayout layout, const Analysis *analysis, const int size[2], uint8_t *texels) {
  if (layout == SOUND_AS_SHADERTOY) {
    for (int x = 0; x < size[0]; x++) put(&texels, magnitude_byte(analysis->magnitudes[MIX_BOTH][x]), 0, 0);
    for (int x = 0; x < size[0]; x++) put(&texels, sample_byte(mix_down(analysis->wave[x], MIX_BOTH)), 0, 0);
  } else if (layout == SOUND_AS_GLSLVIEWER) {
    fill_glslviewer(analysis, size[0], texels);
  } else {
    for (int row = 0; row < size[1]; row++, texels += (size_t)4 * (size_t)size[0])
      fill_isf_row(layout, analysis, analysis->channels == 1 ? MIX_BOTH : (Mix)row, size[0], texels);
  }
}
