// Gives a video's frames in order, through ffmpeg. One thread at a time may use it.
#pragma once

#include "formats/video/ffmpeg.h"
#include "formats/video/media_info.h"

// All zeros is a closed one.
typedef struct {
  Process ffmpeg;
  int width, height; // upright, with square pixels; decoder_read_size sets them
  ColorConverter *converter;
  uint16_t *deep; // a frame for the converter
  int64_t cluster_time;
} Decoder;

// Starts with the first frame at or after `from` seconds. A size of 0 is the video's own.
bool decoder_open(Decoder *decoder, const char *path, const MediaInfo *info, double from, int width,
                  int height, Error *error);
// The same for a camera, or for a pipe where `format` is NULL.
bool decoder_open_live(Decoder *decoder, const char *path, const char *format, int width, int height,
                       Error *error);
// It comes once, before the frames. Like the next, it is false at the end too, and `ffmpeg.has_failed` says
// which.
bool decoder_read_size(Decoder *decoder, Error *error);
// Gives RGBA with straight alpha, in rows from the bottom, and the frame's time.
bool decoder_read_frame(Decoder *decoder, uint8_t *pixels, double *time, Error *error);
void decoder_close(Decoder *decoder);
