#include "assets/sounds.h"

#include "assets/assets.h"
#include "controllers/readings.h"
#include "os/originals.h"
#include "sound/stand_in_tune.h"

static MediaOptions chosen;

void media_configure(MediaOptions options) { chosen = options; }

const MediaOptions *media_options(void) { return &chosen; }

void media_watch(Watch *watch, const char *path) {
  watch_data(watch, path);
  originals_add(path);
}

static void *read_sound(const AssetRequest *request, Watch *watch, Error *error) {
  SoundOrigin origin = request->flags;
  const char *path = origin == SOUND_OF_MICROPHONE ? chosen.microphone
                     : origin == SOUND_OF_FILE     ? request->paths[0]
                                                   : NULL;
  if (path) media_watch(watch, path);
  Samples *samples = path ? samples_load(path, error) : origin == SOUND_MADE ? stand_in_tune(error) : NULL;
  if (!samples && (path || origin == SOUND_MADE)) return NULL;
  Sound *sound = sound_new(origin, request->paths[0], samples, error);
  if (sound) sound->opens_device = chosen.opens_devices;
  return sound;
}

static void adopt_sound(void *sound, void *fresh) { sound_swap(sound, fresh); }

Sound *load_sound(SoundOrigin origin, const char *name, Error *error) {
  static const AssetKind KIND = {.load = read_sound, .adopt = adopt_sound, .overhead = 1 << 20};
  return asset_load(
      &(AssetRequest){
          &KIND, {name}, .flags = origin, .text = origin == SOUND_OF_MICROPHONE ? "microphone" : NULL},
      error);
}

bool microphone_is_possible(void) {
  return chosen.opens_devices || chosen.microphone ||
         reading_log_track(readings_log(), READING_MICROPHONE, "");
}
