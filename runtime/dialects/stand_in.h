// Generated pictures for a shader whose own media are not at hand.
#pragma once

#include <stdint.h>

typedef enum { TEXELS_FLAT, TEXELS_CUBE, TEXELS_VOLUME } TexelShape;

// RGBA bytes in OpenGL's order: the row at v = 0 first, and a cube's faces from +x to -z. The holder frees
// `bytes`.
typedef struct {
  TexelShape shape;
  int width, height, layers;
  uint8_t *bytes;
} Texels;

typedef enum {
  STAND_IN_BLACK,
  STAND_IN_PICTURE, // a colourful test picture that is plainly upright
  STAND_IN_OTHER_PICTURE,
  STAND_IN_NOISE,
  STAND_IN_PATTERN, // tiles, like a photograph of a material
  STAND_IN_SKY,     // a cube
  STAND_IN_VOLUME,
  STAND_IN_COUNT,
} StandIn;

// The same on every machine.
Texels stand_in_make(StandIn kind);
// A flat picture as a video shows it at that time: it pans, and a ball bounces across it.
Texels stand_in_move(const Texels *still, double time);
