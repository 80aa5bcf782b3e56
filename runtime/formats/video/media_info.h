// What ffprobe says of a sound or a video.
#pragma once

#include "base/error.h"
#include "formats/video/video_colors.h"

typedef struct {
  bool is_present;
  int index;
  double start, duration; // the second is 0 where the file does not say
  bool is_duration_sure;  // it is the track's own, and no estimate
} Track;

typedef struct {
  Track picture, sound; // the first of each; cover art is no picture
  double file_start;
  bool is_cut; // as far as the head of the file shows
  int channels;

  // The rest is of the picture.
  int width, height; // as stored
  double rate;       // frames a second
  double rounding;   // how far a frame's time may be from the one that was meant
  bool has_alpha, is_interlaced, can_seek;
  const char *decoder; // NULL for ffmpeg's choice
  const char *matrix;  // for a file that names none; otherwise NULL
  VideoColors colors;
} MediaInfo;

// Errors name the file.
bool media_info_read(MediaInfo *info, const char *path, Error *error);
// Settles the picture's duration from its last packets, and sets `is_cut` if they come early.
bool media_info_find_end(MediaInfo *info, const char *path, Error *error);
// The one warning for a file of which only a part can be read. Any thread may call it.
void media_warn_of_damage(const char *path);

// By the extension, in any case.
bool media_is_sound_path(const char *path);
bool media_is_video_path(const char *path);
