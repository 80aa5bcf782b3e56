#include "draw/assets.h"

#include "base/clock.h"
#include "base/hash.h"
#include "base/log.h"
#include "base/task.h"
#include "base/text.h"
#include "draw/builtins.h"
#include "platform/stopwatch.h"

typedef struct {
  AssetRequest request;
  char *paths[ASSET_MAX_PATHS];
  Object *object; // NULL until it has loaded once
  Watch watch;
  Error *fault;
  unsigned last_wanted;
  // A reload in the background. Until it is finished it has `watch`, `prepared` and `error` to itself.
  Task *task;
  void *prepared;
  Error error;
  double reload_started_at;
} Asset;

static ARRAY(Asset *) assets;
static unsigned sweeps;

static bool same_path(const char *a, const char *b) { return a && b ? strcmp(a, b) == 0 : a == b; }

static bool same_request(const AssetRequest *a, const AssetRequest *b) {
  for (int i = 0; i < ASSET_MAX_PATHS; i++)
    if (!same_path(a->paths[i], b->paths[i])) return false;
  const TextureOptions *x = &a->texture, *y = &b->texture;
  return a->kind == b->kind && a->flags == b->flags && x->filter == y->filter && x->wrap == y->wrap &&
         x->mipmaps == y->mipmaps && x->srgb == y->srgb && x->flip == y->flip;
}

// A file's contents are no part of its recipe: they change in place, under whatever was made from them.
static uint64_t hash_request(const AssetRequest *request) {
  const TextureOptions *options = &request->texture;
  int settings[] = {options->filter, options->wrap, options->mipmaps, options->srgb, options->flip};
  uint64_t hash = hash_bytes(0, settings, sizeof settings);
  for (int i = 0; i < ASSET_MAX_PATHS; i++)
    hash = hash_string(hash, request->paths[i] ? request->paths[i] : "");
  return hash;
}

static void prepare(void *argument) {
  Asset *asset = argument;
  asset->prepared = asset->request.kind->stages->prepare(&asset->request, &asset->watch, &asset->error);
}

static Object *load_in_stages(Asset *asset, Error *error) {
  const AssetStages *stages = asset->request.kind->stages;
  if (asset->task)
    task_finish(asset->task);
  else
    prepare(asset);
  asset->task = NULL;
  if (!asset->prepared) {
    *error = asset->error;
    return NULL;
  }
  Object *fresh = stages->finish(asset->prepared, &asset->request, &asset->watch, error);
  stages->discard(asset->prepared);
  return fresh;
}

static void abandon_reload(Asset *asset) {
  if (!asset->task) return;
  task_cancel(asset->task);
  task_finish(asset->task);
  if (asset->prepared) asset->request.kind->stages->discard(asset->prepared);
}

static void load(Asset *asset) {
  const AssetKind *kind = asset->request.kind;
  Error error;
  stopwatch_excuse();
  Object *fresh =
      kind->stages ? load_in_stages(asset, &error) : kind->load(&asset->request, &asset->watch, &error);
  stopwatch_resume(fresh != NULL);
  free(asset->fault);
  asset->fault = NULL;
  if (!fresh) {
    if (!error.file[0]) error_at(&error, watch_last_saved(&asset->watch), 0, "%s", error.message);
    asset->fault = memory_copy(&error, sizeof error);
    return;
  }
  watch_prune(&asset->watch);
  if (asset->object) {
    asset->request.kind->adopt(asset->object, fresh);
    object_drop(fresh);
  } else {
    asset->object = fresh;
  }
  asset->object->recipe = hash_request(&asset->request);
}

static Asset *add(const AssetRequest *request) {
  Asset *asset = memory_new(1, sizeof *asset);
  asset->request = *request;
  for (int i = 0; i < ASSET_MAX_PATHS; i++)
    asset->request.paths[i] = asset->paths[i] = request->paths[i] ? string_copy(request->paths[i]) : NULL;
  ARRAY_PUSH(assets, asset);
  return asset;
}

static Asset *find(const AssetRequest *request) {
  ARRAY_EACH (asset, assets)
    if (same_request(&(*asset)->request, request)) return *asset;
  return NULL;
}

// Assets outlive a save, so each run of the top level must begin without what the last one did to them.
// A module that a frame requires is recorded too, but carries on from the top level.
static void restart_recipes(void) {
  static unsigned last_recording;
  if (!objects_recording() || frame_info.drawing != 0 || last_recording == objects_recordings()) return;
  last_recording = objects_recordings();
  ARRAY_EACH (asset, assets)
    if ((*asset)->object) (*asset)->object->recipe = hash_request(&(*asset)->request);
}

void *asset_load(const AssetRequest *request, Error *error) {
  restart_recipes();
  Asset *asset = find(request);
  if (!asset) asset = add(request);
  asset->last_wanted = sweeps;
  if (!asset->object) load(asset);
  if (!asset->object) *error = *asset->fault;
  return asset->object;
}

static void discard(size_t index) {
  Asset *asset = assets.items[index];
  ARRAY_REMOVE(assets, index);
  abandon_reload(asset);
  object_drop(asset->object);
  watch_free(&asset->watch);
  free(asset->fault);
  for (int i = 0; i < ASSET_MAX_PATHS; i++) free(asset->paths[i]);
  free(asset);
}

static size_t index_of(const void *object) {
  size_t index = 0;
  while (index < assets.count && assets.items[index]->object != object) index++;
  return index;
}

static bool asset_is_cached(const void *object) { return index_of(object) < assets.count; }

const char *asset_path(const void *object) {
  if (!asset_is_cached(object)) return NULL;
  char *const *paths = assets.items[index_of(object)]->paths;
  int last = ASSET_MAX_PATHS - 1;
  while (last > 0 && !paths[last]) last--;
  return paths[last];
}

void asset_forget(const void *object) {
  if (asset_is_cached(object)) discard(index_of(object));
}

// A save that comes during a reload in the background is noticed once that has ended.
static bool is_due(Asset *asset) {
  if (asset->task) return task_is_done(asset->task);
  if (!watch_changed(&asset->watch)) return false;
  if (!asset->object) return true;
  asset->reload_started_at = clock_now();
  log_forget_warnings();
  const AssetStages *stages = asset->request.kind->stages;
  if (!stages || !stages->is_big(asset->object, &asset->request, watch_last_saved(&asset->watch)))
    return true;
  asset->task = task_start(prepare, asset);
  return false;
}

// One that has never loaded is tried again by whoever asked for it, who also reports its fault.
static void reload(Asset *asset, const char *saved, void (*report)(const Error *fault)) {
  if (!asset->object) return;
  load(asset);
  if (asset->fault)
    report(asset->fault);
  else
    log_info("%s: reloaded in %.1f ms", saved, (clock_now() - asset->reload_started_at) * 1000);
}

const char *assets_reload(void (*report)(const Error *fault)) {
  static Error saved; // for its path, which must outlast the reload
  bool any = false;
  for (size_t i = 0; i < assets.count; i++) { // loading a model adds its textures
    Asset *asset = assets.items[i];
    if (!is_due(asset)) continue;
    any = true;
    error_at(&saved, watch_last_saved(&asset->watch), 0, "saved");
    reload(asset, saved.file, report);
  }
  return any ? saved.file : NULL;
}

const Error *assets_fault(size_t index) {
  ARRAY_EACH (asset, assets)
    if ((*asset)->object && (*asset)->fault && index-- == 0) return (*asset)->fault;
  return NULL;
}

void assets_sweep(unsigned patience) {
  for (size_t i = assets.count; i-- > 0;) {
    Asset *asset = assets.items[i];
    bool held = asset->object && asset->object->references > 1;
    unsigned idle = sweeps - asset->last_wanted;
    if (!held && idle > (asset->object && asset->fault ? 0 : patience)) discard(i);
  }
  sweeps++;
}

void assets_close(void) {
  while (assets.count) discard(assets.count - 1);
  ARRAY_FREE(assets);
}
