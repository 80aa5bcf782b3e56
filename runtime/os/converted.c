#include "os/converted.h"

int converted_open(const char *path, const char *kind) {
  (void)path, (void)kind;
  return -1;
}

const char *converted_advice(void) { return ""; }
