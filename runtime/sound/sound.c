#include "sound/sound.h"

#include "base/memory.h"
#include "base/text.h"
#include "base/versions.h"
#include "render/frame.h"
#include "sound/fft.h"
#include "sound/microphone.h"

#include <string.h>

static void destroy(void *object) {
  Sound *sound = object;
  free(sound->name);
  samples_let_go(sound->samples);
  analyser_free(sound->analyser);
}

static void restore(void *object, void *saved) {
  Sound *sound = object;
  const Sound *from = saved;
  destroy(sound);
  *sound = (Sound){sound->object, string_copy(from->name), samples_share(from->samples),
                   from->origin,  from->opens_device,      NULL};
}

static void discard(void *saved) {
  if (saved) destroy(saved);
  free(saved);
}

static void *save(void *object, void *spare) {
  Sound *saved = spare ? spare : memory_new(1, sizeof *saved);
  restore(saved, object);
  return saved;
}

static size_t weigh(const void *object) { return sizeof(Sound) + strlen(((const Sound *)object)->name); }

static const Saver SAVER = {save, restore, discard, weigh, NULL, NULL, false};
const ObjectType SOUND_TYPE = {"sound", destroy, NULL, &SAVER};

Sound *sound_new(SoundOrigin origin, const char *name, Samples *samples, Error *error) {
  if (!fft_prepare(error)) {
    samples_let_go(samples);
    return NULL;
  }
  Sound *sound = object_new(&SOUND_TYPE, sizeof *sound);
  sound->name = string_copy(name);
  sound->samples = samples;
  sound->origin = origin;
  return sound;
}

void sound_swap(Sound *a, Sound *b) {
  Samples *kept = a->samples;
  a->samples = b->samples;
  b->samples = kept;
}

double sound_duration(const Sound *sound) {
  return sound->origin == SOUND_OF_MICROPHONE
             ? 0
             : (double)samples_reach(sound->samples, INT64_MAX, true) / SAMPLE_RATE;
}

Voice sound_looping(const Sound *sound) {
  return (Voice){.samples = sound->samples, .loops = true, .volume = 1};
}

static void read_voice(const void *voice, int64_t first, size_t count, Stereo *out) {
  voice_read(voice, first, count, out, true);
}

static const Analysis *analyse_voice(Sound *sound, Voice voice, bool parts_channels) {
  const Frame *frame = frame_now();
  if (frame->phase == PHASE_TOP_LEVEL) voice.samples = NULL;
  if (!sound->analyser) sound->analyser = analyser_new();
  int channels = sound->samples ? samples_channels(sound->samples) : 1;
  int64_t now = samples_in(frame->time);
  return analyser_run(sound->analyser, &(Signal){read_voice, &voice, voice_identity(&voice) | 2},
                      (AnalysisRequest){now, samples_in(frame->time - frame->step), now, channels,
                                        parts_channels && channels > 1});
}

const Analysis *sound_analyse(Sound *sound, Voice voice, bool parts_channels) {
  if (sound->origin != SOUND_OF_MICROPHONE || frame_is_top_level())
    return analyse_voice(sound, voice, parts_channels);
  return microphone_analyse(sound->name,
                            sound->samples ? analyse_voice(sound, sound_looping(sound), false) : NULL,
                            sound->opens_device);
}
