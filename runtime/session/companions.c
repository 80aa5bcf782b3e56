#include "session/companions.h"

#include "assets/load.h"
#include "assets/sounds.h"
#include "assets/streams.h"
#include "base/log.h"
#include "formats/image/animation.h"
#include "formats/video/media_info.h"

static Texture *load_song(const char *path, SoundLayout layout, Error *error) {
  const Sound *sound = load_sound(SOUND_OF_FILE, path, error);
  return sound ? load_sound_texture(sound, (SoundView){layout, .plays_itself = true}, error) : NULL;
}

static Texture *load_companion(const char *path, bool is_heard, Error *error) {
  if (media_is_sound_path(path)) return load_song(path, SOUND_AS_SHADERTOY, error);
  if (!media_is_video_path(path) && !animation_is_at(path))
    return load_texture(path, (TextureOptions){0}, error);
  Texture *video = load_video(path, (TextureOptions){0}, (VideoOptions){.is_heard = is_heard}, error);
  if (!video && !media_is_video_path(path)) {
    log_warning(path, 0, "only its first frame is shown: %s", error->message);
    return load_texture(path, (TextureOptions){0}, error);
  }
  MediaInfo info;
  bool is_song = !video && media_info_read(&info, path, &(Error){0}) && !info.picture.is_present;
  return is_song ? load_song(path, SOUND_AS_SHADERTOY, error) : video;
}

static Sound *first_sound(const Companions *companions) {
  ARRAY_EACH (texture, *companions)
    if (stream_sound(*texture, NULL)) return stream_sound(*texture, NULL);
  return NULL;
}

bool companions_load(Companions *companions, const Files *files, Error *error) {
  bool has_song = false;
  ARRAY_EACH (path, files->images) has_song |= media_is_sound_path(*path);
  ARRAY_EACH (path, files->images) {
    Texture *texture = load_companion(*path, !has_song && !first_sound(companions), error);
    if (!texture) return false;
    ARRAY_PUSH(*companions, object_retain(texture));
  }
  return true;
}

unsigned companions_shader_flags(const Companions *companions) {
  unsigned flags = first_sound(companions) ? SHADER_HAS_SOUND : 0;
  ARRAY_EACH (texture, *companions) flags += stream_shows_sound(*texture) ? 0 : SHADER_IMAGE;
  return flags;
}

// A shader that asks for sound gets it there, and not in the place of a picture.
static bool takes_slot(const Texture *texture, const Shader *shader) {
  return !stream_shows_sound(texture) || !effect_hears(shader);
}

bool companions_fit(Companions *companions, const Shader *shader, const Files *files, Error *error) {
  int slot = 0;
  for (size_t i = 0; i < companions->count; i++) {
    Texture **texture = &companions->items[i];
    slot += takes_slot(*texture, shader);
    if (stream_shows_sound(*texture)) {
      Texture *song = load_song(files->images.items[i], shader->effect->spec.layout, error);
      if (!song) return false;
      OBJECT_ASSIGN(*texture, song);
    } else if (!effect_takes_image(shader, slot) && !stream_sound(*texture, NULL)) {
      log_warning(files->fragment, 0, "'%s' is ignored: the shader has no image input left for it",
                  files->images.items[i]);
    }
  }
  return true;
}

void companions_use(const Companions *companions, const Shader *shader, EffectUse *use) {
  Companions images = {0};
  ARRAY_EACH (texture, *companions) {
    stream_play(*texture);
    if (takes_slot(*texture, shader)) ARRAY_PUSH(images, *texture);
  }
  use->images = images.items;
  use->image_count = images.count;
  use->sound = first_sound(companions);
}

CompanionFacts companions_describe(const Companions *companions, bool with_seconds) {
  CompanionFacts facts = {0};
  ARRAY_EACH (texture, *companions) {
    double seconds;
    if (with_seconds && stream_fact(*texture, STREAM_DURATION, &seconds))
      facts.seconds = fmax(facts.seconds, seconds);
    if (facts.width || !(*texture)->stream || stream_shows_sound(*texture) ||
        !media_is_video_path(asset_path(*texture)))
      continue;
    facts.width = (*texture)->spec.width;
    facts.height = (*texture)->spec.height;
    stream_fact(*texture, STREAM_RATE, &facts.rate);
  }
  return facts;
}
