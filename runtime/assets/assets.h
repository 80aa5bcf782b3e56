// Objects loaded from files: each is loaded once, watched, and reloaded in place.
#pragma once

#include "base/object.h"
#include "gpu/texture.h"
#include "os/watch.h"

enum { ASSET_MAX_PATHS = 6 };

typedef struct AssetRequest AssetRequest;

// A load in two steps, so that a big file can reload in the background while its old contents stay in use.
typedef struct {
  // May run on another thread, so it touches no object and calls no OpenGL. Returns NULL on failure.
  void *(*prepare)(const AssetRequest *request, Watch *watch, Error *error);
  // Returns a new reference, or NULL.
  void *(*finish)(void *prepared, const AssetRequest *request, Watch *watch, Error *error);
  void (*discard)(void *prepared);
  // Whether the reload that follows a save of the file `saved` would hold up the picture.
  bool (*is_big)(const void *object, const AssetRequest *request, const char *saved);
} AssetStages;

typedef struct {
  // Returns a new reference, or NULL.
  void *(*load)(const AssetRequest *request, Watch *watch, Error *error);
  // Moves a fresh load's contents into the object that is in use.
  void (*adopt)(void *object, void *fresh);
  const AssetStages *stages;          // in place of `load`
  size_t overhead;                    // what the driver or a library keeps for each, in bytes
  bool keeps_files;                   // in memory
  void (*forget_state)(void *object); // NULL unless it has some state that a fresh load would lack
  bool hashes_itself;                 // a fresh load's content hash tells more than the bytes of its files
} AssetKind;

typedef struct {
  Filter filter;
  Wrap wrap;
  bool mipmaps, srgb, flip;
} TextureOptions;

struct AssetRequest {
  const AssetKind *kind;
  const char *paths[ASSET_MAX_PATHS]; // any may be NULL
  TextureOptions texture;
  // These two are the kind's own.
  unsigned flags;
  const char *text; // may be NULL
};

// The cache owns the reference; the same request gives the same object. Unless its kind has state, the caller
// retains it before loading or making anything else.
void *asset_load(const AssetRequest *request, Error *error);
// The last of the paths that it was loaded from, or NULL.
const char *asset_path(const void *object);
// Whether nothing holds it, and the last frame did not ask for it.
bool asset_is_unused(const void *object);
// Makes the next request for this object load it afresh.
void asset_forget(const void *object);

// Reloads what has been saved. A broken save leaves the last good contents, and a fault that stands until it
// is mended. Returns the path of a file whose reload has just ended, or NULL.
const char *assets_reload(void (*report)(const Error *fault));
// What that did about NaN, as in "; NaN started over: a", or an empty string.
const char *assets_losses(void);
// Whether that reached something that a top level has used, which should therefore run again.
bool assets_reloaded_ingredient(void);
// The standing faults, counting from 0; NULL past the last.
const Error *assets_fault(size_t index);
// Follows a good frame: lets go of what nothing has held or asked for in the last `patience` such frames.
void assets_sweep(unsigned patience);
// Deletes the queued objects, and lets go of the longest unused assets if they take too much memory. The
// cache does this by itself as it grows, and also makes room when an allocation would pass the GPU's cap.
void assets_trim(void);
// How often any of that has happened. It is a sign that the script's garbage is worth collecting.
unsigned assets_trims(void);
