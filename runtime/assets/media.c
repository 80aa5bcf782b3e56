#include "assets/media.h"

#include "controllers/readings.h"
#include "os/originals.h"

static struct {
  MediaOptions chosen;
  void (*listener)(const char *path, bool is_picture);
} media;

void media_configure(MediaOptions options) { media.chosen = options; }

const MediaOptions *media_options(void) { return &media.chosen; }

bool media_may_have_microphone(void) {
  return media.chosen.opens_devices || media.chosen.microphone ||
         reading_log_track(readings_log(), READING_MICROPHONE, "");
}

bool media_may_have_camera(void) { return media.chosen.opens_devices || media.chosen.camera; }

void media_watch(Watch *watch, const char *path) {
  watch_data(watch, path);
  originals_add(path);
}

void media_listen(void (*listener)(const char *path, bool is_picture)) { media.listener = listener; }

void media_note_use(const char *path, bool is_picture) {
  if (media.listener) media.listener(path, is_picture);
}
