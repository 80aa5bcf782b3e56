#include "assets/assets.h"

#include "base/hash.h"
#include "base/log.h"
#include "base/map.h"
#include "base/mending.h"
#include "base/root.h"
#include "base/text.h"
#include "gpu/device.h"
#include "os/budget.h"
#include "os/clock.h"
#include "os/task.h"
#include "render/builtins.h"

// What the assets that nothing holds may take outside the GPU, and the least that one is taken to need.
enum { UNUSED_MEMORY_BYTES = 512 << 20, LEAST_BYTES = 16 << 10 };
// About this many unused assets are checked for a save in one frame.
enum { UNUSED_POLLS = 256 };

typedef struct {
  AssetRequest request;
  char *paths[ASSET_MAX_PATHS], *text;
  Object *object; // NULL until it has loaded once
  Watch watch;
  Error *fault;
  // A restore takes the object back to an earlier revision, and leaves the rest as it is today.
  unsigned revision, object_revision; // they count the good loads
  Object *latest;                     // a copy of today's revision for after a restore, or NULL
  int checkpoints;                    // how many have it; they keep it once it has been discarded
  bool is_discarded;
  unsigned last_wanted; // in sweeps
  uint64_t last_request;
  size_t bytes; // an estimate of its memory outside the GPU
  bool is_loading, missed_poll;
  bool lacked_room; // its reload was refused GPU memory, and is due once more
  // A reload in the background. Until it is finished it has `watch`, `prepared` and `error` to itself.
  Task *task;
  void *prepared;
  Error error;
  double reload_started_at;
} Asset;

static struct {
  ARRAY(Asset *) assets;
  Map by_request, by_object; // positions in `assets`
  unsigned sweeps, polls, trims;
  uint64_t requests;
  size_t bytes, bytes_after_trim;
  unsigned last_recording; // the one in which content hashes were last restarted
  bool reloaded_ingredient;
  Text losses;
  size_t copies_bytes;
  Error saved; // holds the path of the last save, which must outlast its reload
} cache;

// A file's contents are no part of its content hash, since they change in place under whatever holds it.
static uint64_t hash_request(const AssetRequest *request) {
  const TextureOptions *options = &request->texture;
  int settings[] = {options->filter, options->wrap, options->mipmaps, options->srgb, options->flip};
  uint64_t hash = hash_bytes(0, settings, sizeof settings);
  for (int i = 0; i < ASSET_MAX_PATHS; i++)
    hash = request->paths[i] ? hash_string(hash, request->paths[i]) : hash + 1;
  return request->text ? hash_string(hash, request->text) : hash;
}

static uint64_t request_key(const AssetRequest *request) {
  uint64_t rest[] = {(uintptr_t)request->kind, request->flags};
  return hash_bytes(hash_request(request), rest, sizeof rest) | 1;
}

static void index_at(size_t position) {
  const Asset *asset = cache.assets.items[position];
  *map_slot(&cache.by_request, request_key(&asset->request)) = (int)position;
  if (asset->object) *map_slot(&cache.by_object, (uintptr_t)asset->object) = (int)position;
}

static size_t position_of(const Asset *asset) {
  return (size_t)map_get(&cache.by_request, request_key(&asset->request));
}

static Asset *find(const Map *map, uint64_t key) {
  int position = map_get(map, key);
  return position < 0 ? NULL : cache.assets.items[position];
}

static void weigh(Asset *asset) {
  const AssetKind *kind = asset->request.kind;
  cache.bytes -= asset->bytes;
  asset->bytes = LEAST_BYTES;
  if (asset->object) asset->bytes += kind->overhead + (kind->keeps_files ? watch_bytes(&asset->watch) : 0);
  cache.bytes += asset->bytes;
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
  asset->task = NULL;
  asset->revision++; // since the watch will not report that save again
  OBJECT_ASSIGN(asset->latest, NULL);
}

// Consumes the reference to `fresh`.
static void adopt(Asset *asset, Object *fresh) {
  Object *object = asset->object;
  object_preserve(object);
  cache.reloaded_ingredient |= object->is_ingredient && object->source_hash != fresh->source_hash;
  object->source_hash = fresh->source_hash;
  object->content_hash = hash_request(&asset->request);
  asset->request.kind->adopt(object, fresh);
  asset->object_revision = asset->revision;
  object_drop(fresh);
}

static void load(Asset *asset) {
  const AssetKind *kind = asset->request.kind;
  Error error;
  budget_pause(PAUSE_LOAD, 1);
  asset->is_loading = true;
  Object *fresh =
      kind->stages ? load_in_stages(asset, &error) : kind->load(&asset->request, &asset->watch, &error);
  asset->is_loading = false;
  budget_resume(PAUSE_LOAD, fresh != NULL);
  free(asset->fault);
  asset->fault = NULL;
  if (!fresh) {
    if (!error.file[0]) error_at(&error, watch_last_saved(&asset->watch), 0, "%s", error.message);
    asset->fault = memory_copy(&error, sizeof error);
    return;
  }
  watch_prune(&asset->watch);
  asset->revision++;
  fresh->source_hash = kind->hashes_itself ? fresh->content_hash : watch_digest(&asset->watch);
  if (asset->object) {
    object_drop(asset->latest);
    asset->latest = asset->checkpoints ? object_clone(fresh, true) : NULL;
    adopt(asset, fresh);
  } else {
    asset->object = fresh;
    asset->object_revision = asset->revision;
    fresh->content_hash = hash_request(&asset->request);
    index_at(position_of(asset));
  }
  weigh(asset);
}

static void enter(Asset *asset) {
  asset->is_discarded = false;
  asset->bytes = 0;
  ARRAY_PUSH(cache.assets, asset);
  index_at(cache.assets.count - 1);
  weigh(asset);
}

static Asset *add(const AssetRequest *request) {
  Asset *asset = memory_new(1, sizeof *asset);
  asset->request = *request;
  for (int i = 0; i < ASSET_MAX_PATHS; i++)
    asset->request.paths[i] = asset->paths[i] = request->paths[i] ? string_copy(request->paths[i]) : NULL;
  asset->request.text = asset->text = request->text ? string_copy(request->text) : NULL;
  enter(asset);
  return asset;
}

static void free_asset(Asset *asset) {
  watch_free(&asset->watch);
  free(asset->fault);
  for (int i = 0; i < ASSET_MAX_PATHS; i++) free(asset->paths[i]);
  free(asset->text);
  free(asset);
}

// The last asset takes its position.
static void discard(Asset *asset) {
  size_t position = position_of(asset);
  map_remove(&cache.by_request, request_key(&asset->request));
  map_remove(&cache.by_object, (uintptr_t)asset->object);
  cache.assets.items[position] = ARRAY_LAST(cache.assets);
  if (position < --cache.assets.count) index_at(position);
  cache.bytes -= asset->bytes;
  abandon_reload(asset);
  object_drop(asset->object);
  OBJECT_ASSIGN(asset->latest, NULL);
  asset->is_discarded = true;
  if (!asset->checkpoints) free_asset(asset);
}

static bool is_held(const Asset *asset) {
  return asset->is_loading || (asset->object && asset->object->references > 1);
}

static bool is_unused(const Asset *asset) { return !is_held(asset) && cache.sweeps - asset->last_wanted > 1; }

// A shader that each frame asks for by name has uniforms and feedback to lose.
static bool can_give_way(const Asset *asset) {
  return asset->request.kind->forget_state ? is_unused(asset) : !is_held(asset);
}

static int compare_last_requests(const void *a, const void *b) {
  return (*(Asset *const *)a)->last_request < (*(Asset *const *)b)->last_request ? -1 : 1;
}

// Returns whether any gave way. Those that a discarded model held wait for the next call.
static bool evict(size_t most_gpu_bytes, size_t most_unused_bytes) {
  ARRAY(Asset *) spare = {0};
  size_t bytes = 0, evicted = 0;
  ARRAY_EACH (asset, cache.assets) {
    if (!can_give_way(*asset)) continue;
    ARRAY_PUSH(spare, *asset);
    bytes += (*asset)->bytes;
  }
  if (spare.count) qsort((void *)spare.items, spare.count, sizeof(Asset *), compare_last_requests);
  for (; evicted < spare.count && (gpu_memory_used() > most_gpu_bytes || bytes > most_unused_bytes);
       evicted++) {
    bytes -= spare.items[evicted]->bytes;
    discard(spare.items[evicted]);
    objects_collect();
  }
  ARRAY_FREE(spare);
  return evicted > 0;
}

static void trim(size_t most_gpu_bytes) {
  cache.trims++;
  objects_collect();
  while (evict(most_gpu_bytes, UNUSED_MEMORY_BYTES)) {
  }
  cache.bytes_after_trim = cache.bytes;
}

// Freeing a little extra saves a full collection at every later request.
static void make_room(size_t bytes) {
  size_t cap = gpu_memory_cap(), wanted = bytes + cap / 16;
  trim(wanted < cap ? cap - wanted : 0);
}

void assets_trim(void) { trim(SIZE_MAX); }

unsigned assets_trims(void) { return cache.trims; }

static void trim_if_grown(void) {
  if (cache.bytes < cache.bytes_after_trim) cache.bytes_after_trim = cache.bytes;
  if (cache.bytes > UNUSED_MEMORY_BYTES && cache.bytes > cache.bytes_after_trim / 4 * 5) assets_trim();
}

// Assets outlive a save, so each run of the top level must begin without what the last one did to them.
// A module that a frame requires is recorded too, but carries on from the top level.
static void restart_content_hashes(void) {
  if (!objects_recording() || frame_now()->drawing != 0 || cache.last_recording == objects_recordings())
    return;
  cache.last_recording = objects_recordings();
  ARRAY_EACH (asset, cache.assets)
    if ((*asset)->object) (*asset)->object->content_hash = hash_request(&(*asset)->request);
}

void *asset_load(const AssetRequest *request, Error *error) {
  gpu_set_memory_reclaimer(make_room);
  restart_content_hashes();
  trim_if_grown();
  Asset *asset = find(&cache.by_request, request_key(request));
  if (asset && asset->missed_poll && watch_changed(&asset->watch)) {
    discard(asset);
    asset = NULL;
  }
  if (!asset) asset = add(request);
  asset->missed_poll = false;
  asset->last_wanted = cache.sweeps;
  asset->last_request = ++cache.requests;
  if (!asset->object) load(asset);
  if (!asset->object) *error = *asset->fault;
  return asset->object;
}

const char *asset_path(const void *object) {
  const Asset *asset = find(&cache.by_object, (uintptr_t)object);
  if (!asset) return NULL;
  int last = ASSET_MAX_PATHS - 1;
  while (last > 0 && !asset->paths[last]) last--;
  return asset->paths[last];
}

bool asset_is_unused(const void *object) {
  const Asset *asset = find(&cache.by_object, (uintptr_t)object);
  return asset && is_unused(asset);
}

void asset_forget(const void *object) {
  Asset *asset = find(&cache.by_object, (uintptr_t)object);
  if (asset && !asset->is_loading) discard(asset);
}

static bool is_behind(const Asset *asset) {
  return asset->object && asset->object_revision != asset->revision;
}

// Brings back today's revision after a restore. The files are read again only where no copy was kept.
static bool catch_up(Asset *asset) {
  if (!is_behind(asset) || asset->task) return false;
  if (asset->latest)
    adopt(asset, object_clone(asset->latest, false));
  else
    load(asset);
  asset->object_revision = asset->revision;
  return true;
}

// A save that comes during a reload in the background is noticed once that has ended.
static bool is_due(Asset *asset) {
  if (asset->task) return task_is_done(asset->task);
  if (!watch_changed(&asset->watch) && !asset->lacked_room) return false;
  if (!asset->object) return true;
  asset->reload_started_at = clock_now();
  log_forget_warnings();
  const AssetStages *stages = asset->request.kind->stages;
  if (!stages || !stages->is_big(asset->object, &asset->request, watch_last_saved(&asset->watch)))
    return true;
  asset->task = task_start(prepare, asset);
  return false;
}

const char *assets_losses(void) { return cache.losses.length ? cache.losses.chars : ""; }

static void mend(void) {
  Text line = {0};
  if (!objects_mend(&line)) return;
  free(cache.losses.chars);
  cache.losses = line;
}

// One that has never loaded is tried again by whoever asked for it, who also reports its fault.
static void reload(Asset *asset, const char *saved, void (*report)(const Error *fault)) {
  if (!asset->object) return;
  unsigned refusals = gpu_memory_refusals();
  uint64_t source_hash = asset->object->source_hash;
  load(asset);
  // The script's garbage is collected before its next call, which may make room.
  asset->lacked_room = !asset->lacked_room && gpu_memory_refusals() != refusals;
  if (asset->lacked_room) {
    free(asset->fault);
    asset->fault = NULL;
  } else if (asset->fault) {
    report(asset->fault);
  } else {
    if (asset->object->source_hash != source_hash) mend();
    log_info("%s: reloaded in %.1f ms%s", saved, (clock_now() - asset->reload_started_at) * 1000,
             assets_losses());
  }
}

const char *assets_reload(void (*report)(const Error *fault)) {
  bool any = false, any_caught_up = false;
  cache.losses.length = 0;
  cache.reloaded_ingredient = false;
  size_t turns = 1 + cache.assets.count / UNUSED_POLLS, turn = cache.polls++ % turns;
  for (size_t i = 0; i < cache.assets.count; i++) { // loading a model adds its textures
    Asset *asset = cache.assets.items[i];
    bool caught_up = catch_up(asset);
    if (!asset->checkpoints) OBJECT_ASSIGN(asset->latest, NULL);
    // The spent frames of a long sequence take turns, and one that is wanted again is checked then.
    asset->missed_poll = !asset->task && is_unused(asset) && i % turns != turn;
    bool is_saved = !asset->missed_poll && is_due(asset);
    if (!caught_up && !is_saved) continue;
    any = true;
    any_caught_up |= caught_up;
    error_at(&cache.saved, watch_last_saved(&asset->watch), 0, "saved");
    if (is_saved) reload(asset, cache.saved.file, report);
  }
  if (any_caught_up) mend();
  return any ? cache.saved.file : NULL;
}

bool assets_reloaded_ingredient(void) { return cache.reloaded_ingredient; }

const Error *assets_fault(size_t index) {
  ARRAY_EACH (asset, cache.assets)
    if ((*asset)->object && (*asset)->fault && index-- == 0) return (*asset)->fault;
  return NULL;
}

void assets_sweep(unsigned patience) {
  for (size_t i = cache.assets.count; i-- > 0;) {
    Asset *asset = cache.assets.items[i];
    unsigned idle = cache.sweeps - asset->last_wanted;
    if (!is_held(asset) && idle > (asset->object && asset->fault ? 0 : patience)) discard(asset);
  }
  cache.sweeps++;
}

typedef struct {
  Asset *asset;
  unsigned object_revision, last_wanted;
} SavedAsset;

typedef struct {
  ARRAY(SavedAsset) assets;
  unsigned sweeps;
} SavedCache;

static void *save_cache(void) {
  SavedCache saved = {.sweeps = cache.sweeps};
  ARRAY_EACH (each, cache.assets) {
    Asset *asset = *each;
    if (!asset->object) continue;
    asset->checkpoints++;
    ARRAY_PUSH(saved.assets, (SavedAsset){asset, asset->object_revision, asset->last_wanted});
  }
  cache.copies_bytes += saved.assets.capacity * sizeof(SavedAsset);
  return memory_copy(&saved, sizeof saved);
}

// One that was loaded later stays, if it can be as a fresh load would leave it, so a loop reads nothing
// twice.
static void forget_use(Asset *asset) {
  asset->last_wanted = cache.sweeps;
  if (!asset->object || !asset->object->changed_at) return;
  if (!asset->request.kind->forget_state || (is_behind(asset) && !asset->latest)) {
    discard(asset);
    return;
  }
  asset->request.kind->forget_state(asset->object);
  catch_up(asset);
}

static void restore_cache(const void *copy) {
  const SavedCache *saved = copy;
  Map listed = {0};
  cache.sweeps = saved->sweeps;
  ARRAY_EACH (entry, saved->assets) {
    Asset *asset = entry->asset;
    if (asset->is_discarded) {
      Asset *successor = find(&cache.by_request, request_key(&asset->request));
      if (successor) discard(successor);
      object_retain(asset->object);
      enter(asset);
    }
    asset->object_revision = entry->object_revision;
    asset->last_wanted = entry->last_wanted;
    *map_slot(&listed, (uintptr_t)asset) = 0;
  }
  for (size_t i = cache.assets.count; i-- > 0;)
    if (map_get(&listed, (uintptr_t)cache.assets.items[i]) < 0) forget_use(cache.assets.items[i]);
  map_free(&listed);
}

static void free_saved_cache(void *copy) {
  SavedCache *saved = copy;
  ARRAY_EACH (entry, saved->assets)
    if (--entry->asset->checkpoints == 0 && entry->asset->is_discarded) free_asset(entry->asset);
  cache.copies_bytes -= saved->assets.capacity * sizeof(SavedAsset);
  ARRAY_FREE(saved->assets);
  free(saved);
}

static size_t saved_bytes(void) {
  size_t bytes = cache.copies_bytes;
  ARRAY_EACH (asset, cache.assets)
    if ((*asset)->latest) bytes += (*asset)->latest->type->saver->weigh((*asset)->latest);
  return bytes;
}

static const Rewinder REWINDER = {
    .copy = save_cache, .restore = restore_cache, .free = free_saved_cache, .bytes = saved_bytes};
ROOT_REWOUND_BY(REWINDER)

static void release(void) {
  while (cache.assets.count) discard(ARRAY_LAST(cache.assets));
  ARRAY_FREE(cache.assets);
  map_free(&cache.by_request);
  map_free(&cache.by_object);
  free(cache.losses.chars);
}
ROOT_STATE(cache, LIFETIME_RUN, release)
