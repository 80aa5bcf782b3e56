// The window or the headless context, and the screen that matches it.
#pragma once

#include "base/error.h"

// What a sketch asks for. All zeros is the default.
typedef struct {
  char title[256];
  int width, height, samples;
  bool keeps_picture;
} DisplaySettings;

bool display_open(Error *error);
void display_close(void);
// The window stays hidden until the sketch has had its say about the size.
void display_show(void);

const DisplaySettings *display_settings(void);
// Acts only on what differs from the last settings, so that a reload does not undo the user's resize.
bool display_apply(const DisplaySettings *settings, Error *error);
// For another sketch or shader. The window keeps its size.
void display_forget_sketch(void);
// In logical units.
void display_size(double *width, double *height);

// Takes in events and follows the window's size. Returns whether the screen changed size.
bool display_poll(void);
// Shows the last good picture, with the standing faults over it.
void display_present(void);
