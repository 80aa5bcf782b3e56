// The files of a new sketch, gathered in memory and then written to a folder: all of them, or none.
#pragma once

#include "base/array.h"
#include "os/file.h"

typedef struct {
  char *name; // from the folder, and may pass through new folders
  Blob contents;
  bool yields; // a file that is there already is kept, and does not stop the rest
} BundleFile;

// All zeros is an empty one.
typedef ARRAY(BundleFile) Bundle;

// Copies the name and the bytes.
void bundle_add(Bundle *bundle, const char *name, const char *bytes, size_t size);
// Adds the annotations and settings that give an editor completion.
void bundle_add_editor_files(Bundle *bundle);
// Makes the folder if need be, and never overwrites. Then prints how to run `main_name`.
bool bundle_write(const Bundle *bundle, const char *folder, const char *main_name, Error *error);
void bundle_free(Bundle *bundle);
