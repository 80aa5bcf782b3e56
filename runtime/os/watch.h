// The files that something was built from, and whether any has been saved since.
#pragma once

#include "base/array.h"
#include "base/map.h"
#include "os/file.h"

#include <stdint.h>

typedef struct WatchedFile WatchedFile;

// All zeros watches nothing.
typedef struct {
  ARRAY(WatchedFile *) files;
  Map by_path;             // positions in `files`
  WatchedFile *last_saved; // NULL until there is a save
  unsigned data_saves;     // how often a file of watch_data's has been saved
} Watch;

// Reads a file and watches its path, even when the read fails. `watch` may be NULL.
bool watch_read(Watch *watch, const char *path, size_t limit, Blob *blob, Error *error);
// Identifies the contents that were last read from the path; 0 for none.
uint64_t watch_hash(const Watch *watch, const char *path);
// The same for all the files.
uint64_t watch_digest(const Watch *watch);
// Watches for a file that was not found.
void watch_missing(Watch *watch, const char *path, size_t limit);
// Watches a file, which may be missing, that the caller reads by itself. It may be of any size, and a writer
// that keeps it open holds up the saves of no other file.
void watch_data(Watch *watch, const char *path);
// This program has just changed the file, which is no save. Returns whether it is watched, by any name.
bool watch_ignore_own_write(Watch *watch, const char *path);
// These two bracket a command that may write to watched files. What changes meanwhile is no save if
// `is_sure`, or if it changed during the last command too: once, it may have been the user's editor.
void watch_begin_command(Watch *watch);
void watch_end_command(Watch *watch, bool is_sure);
// True once for each save. Missing, empty and half-written files are not saves.
bool watch_changed(Watch *watch);
// A file that made watch_changed last return true.
const char *watch_last_saved(const Watch *watch);
// Stops watching the files that have not been read since watch_changed last returned true.
void watch_prune(Watch *watch);
bool watch_saved_since_prune(const Watch *watch, const char *path);
// The size of all the files, as they were last read.
size_t watch_bytes(const Watch *watch);
void watch_free(Watch *watch);
