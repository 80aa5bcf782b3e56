// The browser asks the reader first, so the size cannot be the camera's own, and the picture starts black.
#include "formats/video/camera.h"

#include "base/memory.h"
#include "os/web/browser.h"

enum { WIDTH = 1280, HEIGHT = 720 };

struct Camera {
  int video;
  double time;
  uint64_t frames;
  uint8_t pixels[WIDTH * HEIGHT * 4];
};

Camera *camera_open(const char *name, bool is_pipe, Error *error) {
  (void)name, (void)is_pipe;
  int video = browser_open_camera(WIDTH, HEIGHT);
  if (!video) return error_set(error, "this browser offers the page no camera"), NULL;
  Camera *camera = memory_new(1, sizeof *camera);
  camera->video = video;
  return camera;
}

void camera_size(const Camera *camera, int *width, int *height) {
  (void)camera;
  *width = WIDTH;
  *height = HEIGHT;
}

void camera_show(Camera *camera, FrameTaker take, void *context) {
  double time = browser_steer_video(camera->video, 0, false);
  if (time >= 0 && time != camera->time) {
    browser_read_video(camera->video, camera->time = time, camera->pixels);
    camera->frames++;
  }
  if (camera->frames) take(context, camera->pixels, camera->frames);
}

void camera_close(Camera *camera) {
  if (camera) browser_close_video(camera->video);
  free(camera);
}
