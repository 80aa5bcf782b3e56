// A sound that a sketch or a shader holds: a file, a microphone or samples that Luster makes.
#pragma once

#include "base/object.h"
#include "sound/analysis.h"
#include "sound/voice.h"

typedef enum { SOUND_OF_FILE, SOUND_OF_MICROPHONE, SOUND_MADE } SoundOrigin;

typedef struct Sound {
  Object object;
  char *name;       // its path, or a microphone's name
  Samples *samples; // a microphone has them only where a file stands in for it
  SoundOrigin origin;
  bool opens_device;
  Analyser *analyser; // made when it is first needed
} Sound;

extern const ObjectType SOUND_TYPE;

// Takes over the share of `samples`, which may be NULL. The caller owns the reference.
Sound *sound_new(SoundOrigin origin, const char *name, Samples *samples, Error *error);
// Exchanges their samples, for a reload.
void sound_swap(Sound *a, Sound *b);
// In seconds, and 0 for a microphone. It waits for the decoder.
double sound_duration(const Sound *sound);
// It loops from time 0, at full volume.
Voice sound_looping(const Sound *sound);
// In the present frame, as `voice` plays it, which a microphone ignores. The result is good until the next
// call. NULL stands for a microphone that is missing.
const Analysis *sound_analyse(Sound *sound, Voice voice, bool parts_channels);
