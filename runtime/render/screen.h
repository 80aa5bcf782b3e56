// The offscreen target that every frame is drawn into, the last good picture, and canvases that follow them.
#pragma once

#include "gpu/texture.h"

typedef struct {
  int width, height; // pixels
  int samples;
  float density;
  bool transparent;
  bool is_hdr;      // it keeps light brighter than white
  bool accumulates; // each frame starts from the last, so rounding would build up
  int supersample;  // above 1 where the size and density are that many times what is saved
} ScreenSpec;

// Makes the screen, or changes it and the canvases that follow it, keeping their pictures at the top left.
bool screen_configure(const ScreenSpec *spec, Error *error);
const ScreenSpec *screen_spec(void);
// The screen owns these two.
Texture *screen_canvas(void);
Texture *screen_picture(void);
// Differs whenever the picture may.
unsigned long screen_picture_version(void);

// Resets the drawing state and the depth, and with `clear` the colour.
void screen_begin(bool clear);
// Finishes the frame's draws; a `good` frame becomes the picture.
void screen_end(bool good);
// Call it before drawing on the screen outside a frame.
void screen_keep_picture(void);
// Wipes out what a save's top level has drawn.
void screen_undo_top_level(void);
// These carry a picture over a restore, and leave the canvas as it is. The caller owns the copy's reference.
Texture *screen_copy_picture(void);
void screen_set_picture(Texture *picture);
// The same for what the next frame starts from, with its samples.
Texture *screen_copy_canvas(void);
void screen_set_canvas(Texture *copy);
// Whether anything has been drawn on it since the first frame, other than by a top level.
bool screen_is_painted(void);
// Starts drawing over a copy of the picture. NULL if there is no memory for one.
Texture *screen_begin_overlay(void);

// A canvas of `scale` times the screen's size, now and later. The caller owns the reference.
Texture *screen_new_follower(TextureSpec spec, float scale, Error *error);
