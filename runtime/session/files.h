// What the files on the command line are, told apart by their extensions.
#pragma once

#include "base/array.h"
#include "base/error.h"

// The strings are argv's. Either `sketch` is set, or `fragment`, `model` or both.
typedef struct {
  const char *sketch, *fragment, *vertex, *model;
  ARRAY(const char *) images; // with the videos and sounds, which take the same inputs
} Files;

// `paths` ends with NULL. A failure is wrong usage. Either way the caller frees `images`.
bool files_sort(Files *files, const char *const *paths, Error *error);
// The same, for files that need not make a whole run.
bool files_classify(Files *files, const char *const *paths, Error *error);
// Whether it has one of the extensions that fragment shaders usually have.
bool files_is_shader_name(const char *path);
// The shader that a folder stands for, for the caller to free: the one called main or Image, or else the only
// one that can run by itself. NULL if there is none, if the folder holds Lua, or if it is no folder.
char *files_shader_in(const char *folder);
// A mistyped name must not open a window that waits for the file to appear.
bool files_exist(const char *const *paths, Error *error);
