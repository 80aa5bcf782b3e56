#include "base/versions.h"

#include "base/array.h"
#include "base/mending.h"

// An object that has changed within this many copies is expected to change again.
enum { RECENT_COPIES = 4 };

struct Version {
  Object *object;
  int holders;
  void *saved; // NULL while the object itself has these contents
  size_t bytes;
};

typedef struct {
  Version *version;
  uint64_t content_hash, source_hash;
} Entry;

struct ObjectsCopy {
  ARRAY(Entry) entries; // by their objects' numbers
  ObjectsCopy *parent;  // the one last taken or restored before it
  ObjectsCopy *older, *newer;
};

// It stays off the root, like the objects.
static struct {
  ObjectsCopy *newest, *base;
  unsigned taken;
  size_t bytes;
} versions;

static void destroy(Version *version) {
  if (!version) return;
  if (version->saved) version->object->type->saver->discard(version->saved);
  versions.bytes -= sizeof *version + version->bytes;
  free(version);
}

static void drop_spare(Object *object) {
  destroy(object->spare);
  object->spare = NULL;
}

static void detach(Object *object) {
  Version *version = object->version;
  object->version = NULL;
  if (!version || version->saved) return;
  void *spare = NULL;
  if (object->spare) {
    spare = object->spare->saved;
    object->spare->saved = NULL;
    drop_spare(object);
  }
  version->bytes = object->size + object->type->saver->weigh(object);
  versions.bytes += version->bytes;
  version->saved = object->type->saver->save(object, spare);
}

void object_preserve(void *changed) {
  Object *object = changed;
  object->changed_at = versions.taken + 1;
  if (object->version) detach(object);
}

static bool changes_often(const Object *object) {
  return object->changed_at && versions.taken + 1 - object->changed_at <= RECENT_COPIES;
}

Version *version_hold(void *held) {
  Object *object = held;
  if (!object->version) {
    object->version = memory_copy(&(Version){.object = object}, sizeof(Version));
    versions.bytes += sizeof(Version);
  }
  object->checkpoints++;
  object->version->holders++;
  return object->version;
}

void version_let_go(Version *version) {
  if (!version) return;
  Object *object = version->object;
  if (--version->holders == 0) {
    if (object->version == version) object->version = NULL;
    bool is_of_use = version->saved && !object->spare && !object->is_dormant && changes_often(object);
    if (is_of_use)
      object->spare = version;
    else
      destroy(version);
  }
  if (--object->checkpoints > 0) return;
  drop_spare(object);
  if (object->is_dormant) free(object);
}

// Returns whether the contents were any different.
static bool put_back(Version *version) {
  Object *object = version->object;
  if (object->version == version) return false;
  detach(object);
  object->type->saver->restore(object, version->saved);
  object->version = version;
  return true;
}

static void refresh(Object *object) {
  if (object->type->saver->refresh) object->type->saver->refresh(object);
}

void version_restore(Version *version) {
  objects_finish_deferred();
  if (put_back(version)) refresh(version->object);
}

static int compare_numbers(const void *first, const void *second) {
  uint64_t a = ((const Entry *)first)->version->object->number,
           b = ((const Entry *)second)->version->object->number;
  return (a < b) - (a > b);
}

static size_t own_bytes(const ObjectsCopy *copy) {
  return sizeof *copy + copy->entries.capacity * sizeof(Entry);
}

ObjectsCopy *objects_copy(void) {
  objects_finish_deferred();
  ObjectsCopy *copy = memory_new(1, sizeof *copy);
  ARRAY_RESERVE(copy->entries, objects_alive());
  bool is_sorted = true; // as the objects are, until one has been woken
  for (Object *object = NULL; (object = objects_next(NULL, object));) {
    if (!changes_often(object)) drop_spare(object);
    if (object->is_scratch) continue;
    is_sorted &= !copy->entries.count || ARRAY_LAST(copy->entries).version->object->number > object->number;
    ARRAY_PUSH(copy->entries, (Entry){version_hold(object), object->content_hash, object->source_hash});
  }
  if (!is_sorted) qsort(copy->entries.items, copy->entries.count, sizeof(Entry), compare_numbers);
  copy->parent = versions.base;
  copy->older = versions.newest;
  if (versions.newest) versions.newest->newer = copy;
  versions.base = versions.newest = copy;
  versions.taken++;
  versions.bytes += own_bytes(copy);
  return copy;
}

void objects_restore(ObjectsCopy *copy, void (*then)(void *context), void *context) {
  objects_finish_deferred();
  objects_collect();
  ARRAY_EACH (entry, copy->entries) {
    Object *object = entry->version->object;
    if (object->is_dormant)
      object_wake(object);
    else
      object_retain(object);
    object->is_scratch = false;
  }
  ARRAY(Object *) restored = {0};
  ARRAY_EACH (entry, copy->entries)
    if (put_back(entry->version)) ARRAY_PUSH(restored, entry->version->object);
  ARRAY_EACH (object, restored) refresh(*object);
  ARRAY_FREE(restored);
  ARRAY_EACH (entry, copy->entries) {
    entry->version->object->content_hash = entry->content_hash;
    entry->version->object->source_hash = entry->source_hash;
  }
  versions.base = copy;
  then(context);
  ARRAY_EACH (entry, copy->entries) object_drop(entry->version->object);
  objects_collect();
}

void objects_free_copy(ObjectsCopy *copy) {
  for (ObjectsCopy *other = copy->newer; other; other = other->newer)
    if (other->parent == copy) other->parent = copy->parent;
  if (versions.base == copy) versions.base = copy->parent;
  *(copy->newer ? &copy->newer->older : &versions.newest) = copy->older;
  if (copy->older) copy->older->newer = copy->newer;
  ARRAY_EACH (entry, copy->entries) version_let_go(entry->version);
  versions.bytes -= own_bytes(copy);
  ARRAY_FREE(copy->entries);
  free(copy);
}

bool objects_have_copies(void) { return versions.newest != NULL; }

size_t objects_copies_bytes(void) { return versions.bytes; }

static bool is_likely_to_be_copied(const Object *object) {
  return !object->is_scratch && changes_often(object);
}

size_t objects_copy_cost(void) {
  size_t bytes = objects_alive() * sizeof(Entry);
  for (const Object *object = NULL; (object = objects_next(NULL, object));)
    if (is_likely_to_be_copied(object))
      bytes += sizeof(Version) + object->size + object->type->saver->weigh(object);
  return bytes;
}

double objects_copy_seconds(void) {
  // Memory that is written for the first time is slow.
  static const double GPU_BYTES_A_SECOND = 8e9, CPU_BYTES_A_SECOND = 1e9;
  double seconds = 0;
  for (const Object *object = NULL; (object = objects_next(NULL, object));) {
    const Saver *saver = object->type->saver;
    if (is_likely_to_be_copied(object))
      seconds +=
          (double)saver->weigh(object) / (saver->copies_on_gpu ? GPU_BYTES_A_SECOND : CPU_BYTES_A_SECOND);
  }
  return seconds;
}

void objects_list_past(const Object *object, Past *past) {
  enum { ALL_OF_THE_NEWEST = 6 };
  const Entry key = {.version = &(Version){.object = (Object *)object}};
  const Version *last = object->version;
  size_t seen = 0, next = 0;
  past->count = 0;
  for (const ObjectsCopy *copy = versions.base; copy; copy = copy->parent) {
    const Entry *entry = bsearch(&key, copy->entries.items, copy->entries.count, sizeof key, compare_numbers);
    if (!entry || entry->version == last || !entry->version->saved) continue;
    last = entry->version;
    if (seen++ < next || past->count == PAST_MAX - 1) continue;
    past->saved[past->count++] = last->saved;
    next = seen < ALL_OF_THE_NEWEST ? seen : seen + seen / 2;
  }
  if (past->count && past->saved[past->count - 1] != last->saved) past->saved[past->count++] = last->saved;
}

void *object_clone(void *original, bool is_copy) {
  Object *object = original, *clone = object_new(object->type, object->size);
  const Saver *saver = object->type->saver;
  clone->is_copy = clone->is_scratch = is_copy;
  void *saved = saver->save(object, NULL);
  saver->restore(clone, saved);
  saver->discard(saved);
  refresh(clone);
  clone->content_hash = object->content_hash;
  clone->source_hash = object->source_hash;
  return clone;
}
