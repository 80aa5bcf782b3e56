// cmocka, and a temporary folder for the tests of file readers. Give the two fixtures to the test group.
#pragma once

#include "base/text.h"
#include "os/file.h"

#include <ftw.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#define TEST(name) static void name(void **state __attribute__((unused)))

static char scratch_folder[] = "/tmp/luster tést-XXXXXX";

static inline int make_scratch(void **state) {
  (void)state;
  return mkdtemp(scratch_folder) ? 0 : -1;
}

static inline int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
  (void)status, (void)kind, (void)place;
  return remove(path);
}

static inline int remove_scratch(void **state) {
  (void)state;
  return nftw(scratch_folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

// Valid until the next call.
static inline const char *scratch_path(const char *name) {
  static char path[256];
  snprintf(path, sizeof path, "%s/%s", scratch_folder, name);
  return path;
}

static inline void assert_contains(const char *text, const char *part) {
  if (!strstr(text, part)) fail_msg("'%s' is not in '%s'", part, text);
}

// A row of an expected.tsv: a file's name, then numbers. Returns false after the last.
static inline bool read_row(FILE *table, char name[256], double *numbers, int count) {
  char line[512];
  do {
    if (!fgets(line, sizeof line, table)) return false;
  } while (string_starts_with(line, "file\t"));
  char *rest = line;
  snprintf(name, 256, "%s", strsep(&rest, "\t"));
  for (int i = 0; i < count; i++) numbers[i] = strtod(rest, &rest);
  return true;
}
