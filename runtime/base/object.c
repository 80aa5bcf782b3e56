#include "base/object.h"

#include "base/hash.h"
#include "base/memory.h"

static Object *newest, *queued;
static size_t alive;
static bool recording;

void *object_new(const ObjectType *type, size_t size) {
  Object *object = memory_new(1, size);
  *object = (Object){.type = type, .references = 1, .next = newest};
  if (newest) newest->previous = object;
  newest = object;
  alive++;
  return object;
}

void *object_retain(void *object) {
  if (object) ((Object *)object)->references++;
  return object;
}

void object_drop(void *dropped) {
  Object *object = dropped;
  if (!object || --object->references > 0) return;
  *(object->previous ? &object->previous->next : &newest) = object->next;
  if (object->next) object->next->previous = object->previous;
  object->next = queued;
  queued = object;
}

void objects_collect(void) {
  while (queued) {
    Object *object = queued;
    queued = object->next;
    object->type->destroy(object);
    free(object);
    alive--;
  }
}

size_t objects_alive(void) { return alive; }

void *objects_next(const ObjectType *type, const void *after) {
  Object *object = after ? ((const Object *)after)->next : newest;
  while (object && object->type != type) object = object->next;
  return object;
}

void objects_set_recording(bool on) { recording = on; }

bool objects_recording(void) { return recording; }

void object_record(void *object, const void *bytes, size_t size) {
  if (recording) ((Object *)object)->recipe = hash_bytes(((Object *)object)->recipe, bytes, size);
}

void object_record_use(void *object, const void *ingredient) {
  uint64_t recipe = ingredient ? ((const Object *)ingredient)->recipe : 0;
  object_record(object, &recipe, sizeof recipe);
}
