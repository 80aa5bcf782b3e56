#include "assets/media.h"

#include "controllers/readings.h"
#include "os/originals.h"

static MediaOptions chosen;

void media_configure(MediaOptions options) { chosen = options; }

const MediaOptions *media_options(void) { return &chosen; }

bool media_may_have_microphone(void) {
  return chosen.opens_devices || chosen.microphone ||
         reading_log_track(readings_log(), READING_MICROPHONE, "");
}

bool media_may_have_camera(void) { return chosen.opens_devices || chosen.camera; }

void media_watch(Watch *watch, const char *path) {
  watch_data(watch, path);
  originals_add(path);
}
