// How a take spells the values of OSC messages and of a microphone.
#pragma once

#include "formats/take/reading_log.h"

enum { OSC_MAX_VALUES = 64, OSC_MAX_TEXT = 256 };

typedef struct {
  enum { OSC_NUMBER, OSC_WHOLE, OSC_BOOLEAN, OSC_TEXT } type;
  double number;
  char text[OSC_MAX_TEXT];
} OscValue;

void osc_value_print(Text *list, const OscValue *value);
// Reads one value and steps past it. False at the end of the list, and at what is no value.
bool osc_value_read(const char **list, OscValue *value);

enum { HEARING_BINS = 1024, HEARING_SAMPLES = 512 };

// What a microphone's analysis gave in one frame.
typedef struct {
  bool has_beat;
  float level, peak;
  uint8_t spectrum[HEARING_BINS]; // half decibels, with 255 for 0 dB and 0 for silence
  uint8_t wave[HEARING_SAMPLES];  // 128 plus 127 times each sample's share of the peak
} Hearing;

void hearing_print(Text *text, const Hearing *hearing);
bool hearing_read(const char *text, Hearing *hearing);

// Whether the text is a value of that kind.
bool reading_is_valid(ReadingKind kind, const char *text);
