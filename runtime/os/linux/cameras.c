#include "os/cameras.h"
#include "base/text.h"
#include "os/descriptor.h"
#include "os/filesystem.h"

enum { MAX_DEVICES = 64, MAX_FACT_BYTES = 128 };

const char CAMERA_FORMAT[] = "v4l2";

static void read_fact(int device, const char *name, char fact[MAX_FACT_BYTES]) {
  char *path = string_format("/sys/class/video4linux/video%d/%s", device, name);
  int file = descriptor_open(path, OPEN_TO_READ);
  free(path);
  memset(fact, 0, MAX_FACT_BYTES);
  if (file < 0) return;
  descriptor_read(file, fact, MAX_FACT_BYTES - 1);
  descriptor_close(file);
}

// A camera has several devices, and the one with the index 0 gives pictures.
char *camera_find(const char *name) {
  for (int device = 0; device < MAX_DEVICES; device++) {
    char title[MAX_FACT_BYTES], index[MAX_FACT_BYTES], *path = string_format("/dev/video%d", device);
    read_fact(device, "name", title);
    read_fact(device, "index", index);
    if (path_exists(path) && (strcmp(path, name) == 0 || (*index == '0' && strcasestr(title, name))))
      return path;
    free(path);
  }
  return NULL;
}
