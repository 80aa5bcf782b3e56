// The JSON comment that leads an ISF shader, checked and read into plain values. A header owns all that it
// points to.
#pragma once

#include "dialects/effect_spec.h"

// Input past these is refused.
enum { ISF_MAX_HEADER_BYTES = 1 << 20, ISF_MAX_INPUTS = 1024 };

typedef enum {
  ISF_EVENT,
  ISF_BOOL,
  ISF_LONG,
  ISF_FLOAT,
  ISF_POINT,
  ISF_COLOR,
  ISF_IMAGE, // this and the rest are samplers
  ISF_CUBE,
  ISF_AUDIO,
  ISF_AUDIO_FFT,
} IsfType;

// An entry of INPUTS or of IMPORTED. A sampler's parameter has only its name and an audio input's MAX.
typedef struct {
  IsfType type;
  EffectParameter parameter;
  bool is_imported;
  char *path; // as written; NULL for none
} IsfInput;

typedef struct {
  EffectTarget target;
  bool persistent;
} IsfBuffer;

typedef struct {
  int line; // where the comment starts
  ARRAY(IsfInput) inputs;
  ARRAY(IsfBuffer) buffers;
  ARRAY(int) passes; // each one's buffer, or EFFECT_OUTPUT; at least one
} IsfHeader;

// The opening brace of a comment that starts with one and comes before any code, or NULL. `length` runs from
// there to the end of the comment.
const char *isf_header_find(const char *text, size_t *length);
// Text with no such comment gets an empty header. The caller hands it over, even after a failure.
bool isf_header_read(IsfHeader *header, const char *text, const char *path, int first_line, Error *error);
// NULL where there is none.
const IsfInput *isf_header_input(const IsfHeader *header, const char *name);
// Moves the parameters and targets into `spec`, and frees the rest.
void isf_header_hand_over(IsfHeader *header, EffectSpec *spec);
