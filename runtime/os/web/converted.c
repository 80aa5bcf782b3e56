#include "os/converted.h"

#include "base/text.h"
#include "os/descriptor.h"
#include "os/filesystem.h"

int converted_open(const char *path, const char *kind) {
  char *whole = path_resolve(path),
       *name = whole ? string_format(CONVERTED_FOLDER "%s.%s", whole, kind) : NULL;
  int descriptor = name ? descriptor_open(name, OPEN_TO_READ) : -1;
  free(name);
  free(whole);
  return descriptor;
}

const char *converted_advice(void) { return "; if the export left it out, name it with --pack"; }
