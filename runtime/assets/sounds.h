// Sounds through the asset cache, which owns the references.
#pragma once

#include "os/watch.h"
#include "sound/sound.h"

// What the command line says of sound and video.
typedef struct {
  const char *microphone, *camera; // files that stand in for them, or NULL
  bool opens_devices;
  bool is_heard; // through a speaker, or in the file that is being made
} MediaOptions;

void media_configure(MediaOptions options);
const MediaOptions *media_options(void);
// Watches a file that ffmpeg reads, and keeps outputs from replacing it.
void media_watch(Watch *watch, const char *path);

// `name` is a path or a microphone's name. The sound that Luster makes is the stand-in tune, and its name is
// empty.
Sound *load_sound(SoundOrigin origin, const char *name, Error *error);
// Whether this run has any way to hear a microphone.
bool microphone_is_possible(void);
