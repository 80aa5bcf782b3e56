#include "base/object.h"

#include "base/array.h"
#include "base/hash.h"
#include "base/memory.h"
#include "base/versions.h"

// It stays off the root, since the other modules let go of their objects while that is reset.
static struct {
  Object *newest, *queued;
  size_t alive;
  uint64_t made;
  bool recording;
  unsigned recordings;
  void (*deferred)(void);
} objects;

void object_wake(Object *object) {
  object->is_dormant = false;
  object->references = 1;
  object->previous = NULL;
  object->next = objects.newest;
  if (objects.newest) objects.newest->previous = object;
  objects.newest = object;
  objects.alive++;
}

void *object_new(const ObjectType *type, size_t size) {
  Object *object = memory_new(1, size);
  *object = (Object){.type = type, .number = ++objects.made, .size = size};
  object_wake(object);
  return object;
}

void *object_retain(void *object) {
  if (object) ((Object *)object)->references++;
  return object;
}

void object_drop(void *dropped) {
  Object *object = dropped;
  if (!object || --object->references > 0) return;
  *(object->previous ? &object->previous->next : &objects.newest) = object->next;
  if (object->next) object->next->previous = object->previous;
  object->next = objects.queued;
  objects.queued = object;
}

void objects_collect(void) {
  while (objects.queued) {
    Object *object = objects.queued;
    objects.queued = object->next;
    object_preserve(object);
    object->type->destroy(object);
    objects.alive--;
    object->is_dormant = true;
    memset(object + 1, 0, object->size - sizeof *object);
    if (!object->checkpoints) free(object);
  }
}

size_t objects_alive(void) { return objects.alive; }

uint64_t objects_made(void) { return objects.made; }

void *objects_next(const ObjectType *type, const void *after) {
  Object *object = after ? ((const Object *)after)->next : objects.newest;
  while (object && (object->is_copy || (type && object->type != type))) object = object->next;
  return object;
}

static void **part_of(const Object *object, size_t index) {
  return object->type->part ? object->type->part((void *)object, index) : NULL;
}

// A sum, since a script's attributes arrive in no fixed order.
uint64_t object_content_hash(const void *object) {
  uint64_t content_hash = ((const Object *)object)->content_hash;
  void **part;
  for (size_t i = 0; (part = part_of(object, i)); i++)
    if (*part) content_hash += hash_bytes(0, &((const Object *)*part)->content_hash, sizeof content_hash);
  return content_hash;
}

void objects_replace_parts(void *(*successor)(void *part, const void *context), const void *context) {
  ARRAY(void *) replaced = {0}; // dropped last, so that the list does not change under the loop
  void **part;
  for (Object *object = objects.newest; object; object = object->next)
    for (size_t i = 0; (part = part_of(object, i)); i++) {
      void *next = *part ? successor(*part, context) : NULL;
      if (next == *part) continue;
      object_preserve(object);
      ARRAY_PUSH(replaced, *part);
      *part = object_retain(next);
    }
  ARRAY_EACH (old, replaced) object_drop(*old);
  ARRAY_FREE(replaced);
}

void objects_defer(void (*work)(void)) { objects.deferred = work; }

void objects_finish_deferred(void) {
  void (*work)(void) = objects.deferred;
  objects.deferred = NULL;
  if (work) work();
}

void object_will_change(void *object, const void *how, size_t size) {
  object_preserve(object);
  if (((Object *)object)->is_cache) return;
  objects_finish_deferred();
  object_record(object, how, size);
}

void objects_set_recording(bool on) {
  objects_finish_deferred();
  objects.recordings += on && !objects.recording;
  objects.recording = on;
}

unsigned objects_recordings(void) { return objects.recordings; }

bool objects_recording(void) { return objects.recording; }

void object_record(void *changed, const void *bytes, size_t size) {
  Object *object = changed;
  if (objects.recording && !object->is_cache)
    object->content_hash = hash_bytes(object->content_hash, bytes, size);
}

void object_note_read(const void *object) { ((Object *)object)->is_ingredient |= objects.recording; }

void object_record_use(void *object, const void *ingredient) {
  if (!objects.recording) return;
  uint64_t hash = 0;
  if (ingredient) {
    object_note_read(ingredient);
    hash = object_content_hash(ingredient) + ((const Object *)ingredient)->source_hash;
  }
  object_record(object, &hash, sizeof hash);
}
