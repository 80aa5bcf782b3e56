#include "assets/sounds.h"

#include "assets/assets.h"
#include "assets/media.h"
#include "sound/stand_in_tune.h"

static void *read_sound(const AssetRequest *request, Watch *watch, Error *error) {
  SoundOrigin origin = request->flags;
  const char *path = origin == SOUND_OF_MICROPHONE ? media_options()->microphone
                     : origin == SOUND_OF_FILE     ? request->paths[0]
                                                   : NULL;
  if (path) media_watch(watch, path);
  Samples *samples = path ? samples_load(path, error) : origin == SOUND_MADE ? stand_in_tune(error) : NULL;
  if (!samples && (path || origin == SOUND_MADE)) return NULL;
  if (path) media_note_use(path, false);
  Sound *sound = sound_new(origin, request->paths[0], samples, error);
  if (sound) sound->opens_device = media_options()->opens_devices;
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
