// Path arithmetic. Every `char *` returned here is the caller's to free.
#pragma once

#include <stdbool.h>
#include <stddef.h>

// A slash, and on Windows a backslash too.
bool path_is_separator(char character);
// Of "/", or on Windows also of "C:\", "C:" or "\\server\share\". It is 0 for a relative path.
size_t path_root_length(const char *path);
// Why the system allows no file of that name, or NULL.
const char *path_fault(const char *path);
// Points past any "./" at the start.
const char *path_skip_here(const char *path);
// `name` as seen from `folder`. An absolute name stands alone, and "" is the current folder.
char *path_join(const char *folder, const char *name);
// The folder with its last slash, or "".
char *path_folder(const char *path);
// These two point into `path`. The extension has no dot, and is "" where there is none.
const char *path_name(const char *path);
const char *path_extension(const char *path);
// Ignores case.
bool path_has_extension(const char *path, const char *extension);
// The list ends with NULL.
bool path_has_any_extension(const char *path, const char *const *extensions);
