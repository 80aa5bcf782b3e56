// Animated pictures. ffmpeg reads GIF, but most versions of it read no animated WebP.
#pragma once

#include "base/error.h"

#include <stdint.h>

// Whether the file is a GIF or a WebP of more than one frame.
bool animation_is_at(const char *path);

typedef struct {
  int width, height, frames;
  double duration;
} AnimationFacts;

typedef struct WebpAnimation WebpAnimation;

// By the first bytes of the file.
bool webp_is_at(const char *path);
// Returns NULL on failure.
WebpAnimation *webp_open(const char *path, int max_side, AnimationFacts *facts, Error *error);
// Gives the next frame, as RGBA with straight alpha in rows from the bottom, and when it starts. False at the
// end.
bool webp_read_frame(WebpAnimation *animation, uint8_t *pixels, double *time);
void webp_rewind(WebpAnimation *animation);
// Accepts NULL.
void webp_close(WebpAnimation *animation);
