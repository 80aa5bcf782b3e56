// The files that the bundled examples are made of, and which of them names which.
#pragma once

#include "base/array.h"
#include "os/file.h"

#define EXAMPLE_SKETCHES "scripts/"
#define EXAMPLE_SHADERS "shaders/examples/"

typedef struct {
  char *name; // from the root, so it starts with one of the two folders above
  Blob contents;
  ARRAY(size_t) uses; // positions of the files that it loads, requires or includes
  bool is_used;
} ExampleFile;

typedef struct {
  char *root;               // the checkout, or share/luster of an installation
  ARRAY(ExampleFile) files; // in order of their names
} ExampleFiles;

// Either way the caller calls example_files_free.
bool example_files_read(ExampleFiles *all, Error *error);
void example_files_free(ExampleFiles *all);
