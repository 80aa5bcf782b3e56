// The files that go into a page, and where they lie in it.
#pragma once

#include "base/array.h"
#include "base/map.h"
#include "base/text.h"

enum { PACK_MAX_BYTES = 256 << 20 };

typedef struct {
  char *path;         // as the run opens it
  bool is_pinned;     // the sketch names it by its whole path, so it cannot move
  bool shows, sounds; // it is opened as a video, or as a sound
  bool is_replaced;   // a page reads only what it is converted to
} PackedFile;

// The folder of one of the command line's files. What is reached from it moves with it.
typedef struct {
  char *folder; // as the command line spells it
  bool is_far;  // from the first, so that its files get a folder of their own in the page
  char *root;   // for the first or a far one, the folder that holds all of its files, once pack_settle has
                // found it
} PackHome;

// All zeros is an empty one. Its holder calls pack_free.
typedef struct {
  ARRAY(PackedFile *) files;
  Map by_path;
  ARRAY(PackHome) homes;
  char *here; // the current folder
  struct json_object *entries;
  Text contents; // those of the entries, one after another
} Pack;

// Takes a file or a folder. The first is the main file.
void pack_add_home(Pack *pack, const char *path);
// Adds it unless it is there. `is_pinned` is for a path that is known to be written out whole.
PackedFile *pack_add(Pack *pack, const char *path, bool is_pinned);
bool pack_has(const Pack *pack, const char *path);
// Comes after the last of those.
void pack_settle(Pack *pack);
// The page's name for a file or a folder, for the caller to free. Unless it is pinned it counts from the
// root, so it tells nothing of its maker's disk.
char *pack_place(const Pack *pack, const char *path, bool is_pinned);
// Returns the entry, for more to be said of it, or NULL past the limit. `kind` may be NULL.
struct json_object *pack_store(Pack *pack, const char *place, const char *kind, const void *bytes,
                               size_t size, Error *error);
// Adds the manifest, which gets the entries, and their contents, as deflated base64. Frees the manifest.
void pack_print(Pack *pack, struct json_object *manifest, Text *text);
void pack_free(Pack *pack);
