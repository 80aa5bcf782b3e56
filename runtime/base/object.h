// Reference-counted objects. Dropping the last reference only queues the deletion, so it is safe anywhere.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct Saver Saver; // see base/versions.h

typedef struct {
  const char *name;
  void (*destroy)(void *object); // frees what the object holds, but not the object
  // Where it holds each object that a script made it from, and NULL past the last. May be NULL itself.
  void **(*part)(void *object, size_t index);
  const Saver *saver;
} ObjectType;

// The first member of every object.
typedef struct Object {
  const ObjectType *type;
  int references;
  bool is_cache;   // what it holds follows from other objects, so changing it is no work of the script's
  bool is_scratch; // a checkpoint that is taken now leaves it out, so no saved contents may point at it
  bool is_copy;    // it is kept for the sake of checkpoints: objects_next passes it by, and it is not charged
  bool is_ingredient;    // its contents have been used while recording
  uint64_t content_hash; // identifies how it was made, and what was done to it while recording
  uint64_t number;       // its place among all that were ever made, and so unlike its address never reused
  uint64_t source_hash;  // identifies what it took from files, which is no part of the content hash
  struct Object *previous, *next;

  // The rest is for base/versions.c.
  size_t size;
  struct Version *version; // stands for its present contents in checkpoints; NULL once those have changed
  struct Version *spare;   // one that is no longer needed, for its storage
  int checkpoints;         // how many have it
  unsigned changed_at;     // 0 until it is first changed
  bool is_dormant;         // it has been destroyed, and only checkpoints know its address
} Object;

// Zero-filled, with one reference, which is the caller's.
void *object_new(const ObjectType *type, size_t size) __attribute__((returns_nonnull));
// Both accept NULL.
void *object_retain(void *object);
void object_drop(void *object);
// Makes the pointer at `holder` hold a reference to `object` in place of the one it held.
#define OBJECT_ASSIGN(holder, object) (object_retain(object), object_drop(holder), (holder) = (object))
// Deletes the queued objects.
void objects_collect(void);
size_t objects_alive(void);
uint64_t objects_made(void);
// The next live object of a type, or of any where that is NULL; start from NULL.
void *objects_next(const ObjectType *type, const void *after);
// Makes a dormant object live again: zero-filled, and with one reference, which is the caller's.
void object_wake(Object *object);

// The content hash, with those that its parts have now.
uint64_t object_content_hash(const void *object);
// Makes every object hold, in place of each of its parts, what `successor` returns for that part.
void objects_replace_parts(void *(*successor)(void *part, const void *context), const void *context);

// Has `work` done before any object is next read or changed. This is how draws wait in a batch.
void objects_defer(void (*work)(void));
void objects_finish_deferred(void);
// The functions that write to the GPU call this first, so their callers have nothing to remember. It does
// object_preserve and, unless the object is a cache, finishes the deferred work and records `how`.
void object_will_change(void *object, const void *how, size_t size);
// Saves the object's contents if a checkpoint still stands on them. It is enough by itself for a change that
// is made by the deferred work, or that the deferred work cannot see.
void object_preserve(void *object);

// Finishes the deferred work first.
void objects_set_recording(bool on);
bool objects_recording(void);
// How many times recording has been turned on.
unsigned objects_recordings(void);
// Adds to the content hash, while recording. A cache's hash never changes.
void object_record(void *object, const void *bytes, size_t size);
// Adds another object's content hash and source hash, while recording. `ingredient` may be NULL.
void object_record_use(void *object, const void *ingredient);
// Notes that the script has learnt something of an object's contents.
void object_note_read(const void *object);
