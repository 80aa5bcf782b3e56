// Turns successive pictures into a video. While one is drawn, the one before is read back and the one before
// that goes to the encoder on another thread. Whoever opens a recorder calls recorder_close.
#pragma once

#include "formats/video/video.h"
#include "gpu/texture.h"

typedef struct Recorder Recorder;

Recorder *recorder_open(const VideoSpec *spec, Error *error);
// These two also fail on Ctrl-C, unless the video is live. A failure may be that of an earlier picture.
// `number` is as for video_write.
bool recorder_add(Recorder *recorder, Texture *picture, int number, Error *error);
bool recorder_finish(Recorder *recorder, Error *error);
// For a sudden exit: finishes the file without the last frame, which only OpenGL could fetch.
bool recorder_rescue(Recorder *recorder);
// Whether adding a picture would wait for the encoder.
bool recorder_is_busy(const Recorder *recorder);
void recorder_close(Recorder *recorder);
