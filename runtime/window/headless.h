// An OpenGL context that shows nothing. On Linux it comes through EGL, and needs no display.
#pragma once

#include "base/error.h"
#include "window/context.h"

enum { HEADLESS_ANY_DEVICE = -1 };

// Devices are numbered from 0, in EGL's order. One that is counted may still fail to open.
int headless_device_count(void);
bool headless_device_is_software(int device);

// Makes the context current and returns its loader, or NULL.
GlLoader headless_open(int device, Error *error);
void headless_close(void);
