// A camera's newest picture. A thread keeps it open for as long as pictures are asked for, and tries again
// while it is unplugged.
#pragma once

#include "formats/video/clip.h"

typedef struct Camera Camera;

// `name` is as for camera_find, or else the path of a pipe. It waits for the first picture, whose size holds
// for all. Returns NULL on failure.
Camera *camera_open(const char *name, bool is_pipe, Error *error);
void camera_size(const Camera *camera, int *width, int *height);
void camera_show(Camera *camera, FrameTaker take, void *context);
// Accepts NULL.
void camera_close(Camera *camera);
