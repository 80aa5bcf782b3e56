#include "assets/cameras.h"

#include "assets/media.h"
#include "base/log.h"
#include "base/root.h"
#include "base/text.h"
#include "os/filesystem.h"

typedef struct {
  char *name;
  Camera *camera; // NULL if it could not be opened
} Entry;

static ARRAY(Entry) cameras;

static void release(void) {
  ARRAY_EACH (entry, cameras) free(entry->name), camera_close(entry->camera);
  ARRAY_FREE(cameras);
}
ROOT_STATE(cameras, LIFETIME_RUN, release)

Camera *cameras_open(const char *name) {
  const MediaOptions *options = media_options();
  if (options->camera) name = options->camera;
  ARRAY_EACH (entry, cameras)
    if (strcmp(entry->name, name) == 0) return entry->camera;
  Error error;
  FileStatus status;
  error_set(&error, "only a live run opens a camera, unless --camera names one or a video");
  Camera *camera = NULL;
  if (options->camera || options->opens_devices)
    camera = camera_open(name, options->camera && path_status(name, &status) && status.is_pipe, &error);
  if (!camera) log_warning("luster", 0, "a generated stand-in replaces the camera: %s", error.message);
  ARRAY_PUSH(cameras, (Entry){string_copy(name), camera});
  return camera;
}
