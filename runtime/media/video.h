// Encoding MP4, WebM and GIF through an ffmpeg child process. It writes a draft beside the output, which
// replaces the output only once it is whole. Whoever opens a video calls video_close.
#pragma once

#include "base/error.h"

#include <stdint.h>

typedef struct {
  const char *path; // outlives the video
  int width, height;
  double fps;
  int frames; // the most that will be written
  bool transparent;
} VideoSpec;

typedef struct Video Video;

bool video_is_path(const char *path);
// The highest rate that the path's format can play.
double video_max_fps(const char *path);
// Says why the format cannot hold such a video. A size of zero is not yet known, and passes.
bool video_check(const VideoSpec *spec, Error *error);

Video *video_open(const VideoSpec *spec, Error *error);
// Takes 8-bit RGBA with rows from the bottom. Alpha is straight, and ignored unless the video is transparent.
// This and video_finish wait for the encoder, and give up if the calling task is cancelled.
bool video_write(Video *video, const uint8_t *pixels, Error *error);
bool video_finish(Video *video, Error *error);
// Leaves nothing behind of a video that was not finished.
void video_close(Video *video);
