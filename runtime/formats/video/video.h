// Encoding MP4, ProRes, WebM and GIF through an ffmpeg child process. Whoever opens a video calls
// video_close.
#pragma once

#include "os/process.h"

#include <stdint.h>

typedef struct {
  const char *name; // gives the format, and is named in errors; outlives the video
  const char *path; // the file to write
  int width, height;
  double fps;
  int frames; // the most that will be written
  bool transparent;
  bool is_for_page; // small, and quick to seek in
  bool is_live;     // an MP4 that is encoded in haste, may skip frames, and outlasts Ctrl-C
} VideoSpec;

typedef struct Video Video;

bool video_is_path(const char *path);
// The highest rate that the path's format can play.
double video_max_fps(const char *path);
// Says why the format cannot hold such a video. A size of zero is not yet known, and passes.
bool video_check(const VideoSpec *spec, Error *error);
// Whether a picture of this size can be one of its frames.
bool video_check_size(const VideoSpec *spec, int width, int height, Error *error);

Video *video_open(const VideoSpec *spec, Error *error);
// Takes 8-bit RGBA with rows from the bottom. Alpha is straight, and ignored unless the video is transparent.
// `number` counts from 0, and a live video holds its picture over the numbers that are skipped.
// This and video_finish wait for the encoder, and give up if the calling task is cancelled.
bool video_write(Video *video, const uint8_t *pixels, int number, Error *error);
bool video_finish(Video *video, Error *error);
// Ends the encoder at once, if the video was not finished.
void video_close(Video *video);

bool video_holds_sound(const char *path);
// Starts to copy a finished video to `path`, with the stereo floats that are written to `ffmpeg` as its
// sound.
bool video_start_dubbing(Process *ffmpeg, const VideoSpec *silent, int sample_rate, const char *path,
                         Error *error);
