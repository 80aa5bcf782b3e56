#include "formats/video/camera.h"

#include "base/log.h"
#include "base/text.h"
#include "formats/video/decoder.h"
#include "os/cameras.h"
#include "os/clock.h"
#include "os/monitor.h"
#include "os/task.h"

static const double FIRST_PICTURE_SECONDS = 8, IDLE_SECONDS = 3, RETRY_SECONDS = 1;

struct Camera {
  char *name;
  bool is_pipe;
  int width, height;
  Task *task;
  Decoder decoder;
  uint8_t *spare;
  Monitor *monitor; // guards the rest
  uint8_t *pixels;
  uint64_t pictures;
  double asked_at;
};

static bool read_picture(Camera *camera, Error *error) {
  if (!camera->spare) camera->spare = memory_new((size_t)camera->width * (size_t)camera->height, 4);
  if (!decoder_read_frame(&camera->decoder, camera->spare, &(double){0}, error)) return false;
  monitor_enter(camera->monitor);
  uint8_t *older = camera->pixels;
  camera->pixels = camera->spare;
  camera->pictures++;
  monitor_leave(camera->monitor);
  camera->spare = older;
  return true;
}

static bool connect_camera(Camera *camera, Error *error) {
  Decoder *decoder = &camera->decoder;
  char *path = camera->is_pipe ? string_copy(camera->name) : camera_find(camera->name);
  if (!path)
    return *camera->name ? error_set(error, "there is no camera called '%.200s'", camera->name)
                         : error_set(error, "there is no camera");
  bool good = decoder_open_live(decoder, path, camera->is_pipe ? NULL : CAMERA_FORMAT, camera->width,
                                camera->height, error);
  decoder->ffmpeg.max_seconds = FIRST_PICTURE_SECONDS;
  if (good) error_set(error, "it sent no picture");
  good = good && decoder_read_size(decoder, error);
  if (good && !camera->width) camera->width = decoder->width, camera->height = decoder->height;
  good = good && read_picture(camera, error);
  decoder->ffmpeg.max_seconds = 0;
  if (!good)
    error_set(error, "cannot read the camera %s: %s", path, process_last_word(&decoder->ffmpeg, error));
  free(path);
  return good;
}

static bool is_wanted(Camera *camera) {
  monitor_enter(camera->monitor);
  bool is_idle = clock_now() - camera->asked_at > IDLE_SECONDS;
  monitor_leave(camera->monitor);
  return !is_idle && !task_is_cancelled();
}

static void watch(void *argument) {
  Camera *camera = argument;
  Error error;
  for (double retry_at = 0; !task_is_cancelled();) {
    while (camera->decoder.ffmpeg.child && is_wanted(camera))
      if (!read_picture(camera, &error) && !task_is_cancelled())
        log_warning("luster", 0, "the camera has stopped, so its last picture stays until it is back");
    decoder_close(&camera->decoder);
    monitor_enter(camera->monitor);
    if (!task_is_cancelled()) monitor_wait(camera->monitor);
    monitor_leave(camera->monitor);
    if (is_wanted(camera) && clock_now() > retry_at && !connect_camera(camera, &error))
      retry_at = clock_now() + RETRY_SECONDS;
  }
}

Camera *camera_open(const char *name, bool is_pipe, Error *error) {
  Camera *camera = memory_new(1, sizeof *camera);
  *camera = (Camera){string_copy(name), is_pipe, .monitor = monitor_new()};
  if (!connect_camera(camera, error)) {
    camera_close(camera);
    return NULL;
  }
  camera->asked_at = clock_now();
  camera->task = task_start(watch, camera);
  return camera;
}

void camera_size(const Camera *camera, int *width, int *height) {
  *width = camera->width;
  *height = camera->height;
}

void camera_show(Camera *camera, FrameTaker take, void *context) {
  monitor_enter(camera->monitor);
  camera->asked_at = clock_now();
  take(context, camera->pixels, camera->pictures);
  monitor_leave(camera->monitor);
}

void camera_close(Camera *camera) {
  if (!camera) return;
  if (camera->task) {
    task_cancel(camera->task);
    task_finish(camera->task);
  }
  decoder_close(&camera->decoder);
  monitor_free(camera->monitor);
  free(camera->pixels);
  free(camera->spare);
  free(camera->name);
  free(camera);
}
