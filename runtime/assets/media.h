// What the command line says of sound, video and their devices.
#pragma once

#include "os/watch.h"

typedef struct {
  const char *microphone, *camera; // files that stand in for them, or NULL
  bool opens_devices;
  bool is_heard; // through a speaker, or in the file that is being made
} MediaOptions;

void media_configure(MediaOptions options);
const MediaOptions *media_options(void);
// Whether this run has any way to get one.
bool media_may_have_microphone(void);
bool media_may_have_camera(void);
// Watches a file that ffmpeg reads, and keeps outputs from replacing it.
void media_watch(Watch *watch, const char *path);
// Tells `listener`, which may be NULL, of each file whose picture or sound is opened from now on.
void media_listen(void (*listener)(const char *path, bool is_picture));
void media_note_use(const char *path, bool is_picture);
