// Turns successive pictures into a video. While one is drawn, the one before is read back and the one before
// that goes to the encoder on another thread. Whoever opens a recorder calls recorder_close.
#pragma once

#include "gpu/texture.h"
#include "media/video.h"

typedef struct Recorder Recorder;

Recorder *recorder_open(const VideoSpec *spec, Error *error);
// These two also fail on Ctrl-C. A failure may be that of an earlier picture.
bool recorder_add(Recorder *recorder, Texture *picture, Error *error);
bool recorder_finish(Recorder *recorder, Error *error);
// Leaves nothing behind of a video that was not finished.
void recorder_close(Recorder *recorder);
