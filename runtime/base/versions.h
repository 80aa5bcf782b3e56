// The contents of objects in checkpoints, copied on write.
//
// A checkpoint names a version of each live object. While the object is unchanged the version is only a name,
// which later checkpoints share. It gets the contents when the object is next written or is destroyed.
#pragma once

#include "base/object.h"

typedef struct Past Past;       // see base/mending.h
typedef struct Mending Mending; // the same

// Saved contents point at other objects without holding references: their checkpoints keep those too.
struct Saver {
  // `spare` is NULL, or earlier saved contents of this object to reuse or discard.
  void *(*save)(void *object, void *spare);
  // The object may be zero-filled, and so may those that it is to point at.
  void (*restore)(void *object, void *saved);
  void (*discard)(void *saved);
  size_t (*weigh)(const void *object); // what saving it now would take, in bytes
  // These two may be NULL. The first follows `restore`, once every object has its contents.
  void (*refresh)(void *object);
  void (*mend)(void *object, const Past *past, Mending *mending);
  bool copies_on_gpu;
};

// For `save`, which may then take the contents in place of copying them.
static inline bool object_is_dying(const void *object) { return ((const Object *)object)->references == 0; }

typedef struct ObjectsCopy ObjectsCopy;

ObjectsCopy *objects_copy(void);
// Gives every object of the copy its contents back, and calls `then` while all of them are alive.
void objects_restore(ObjectsCopy *copy, void (*then)(void *context), void *context);
void objects_free_copy(ObjectsCopy *copy);
bool objects_have_copies(void);
size_t objects_copies_bytes(void);
// About what one more copy would come to hold.
size_t objects_copy_cost(void);
// Those bytes are copied later, or by the GPU, so their time is estimated from their number.
double objects_copy_seconds(void);
// Fills in the saved contents that an object has had on the way to the present, the newest first. Past the
// first few it skips ever more of them, but it ends with the oldest.
void objects_list_past(const Object *object, Past *past);

// A new object with the same contents. The caller owns the reference.
void *object_clone(void *object, bool is_copy);

// One version by itself. The caller keeps alive whatever the object points at.
typedef struct Version Version;
Version *version_hold(void *object);
void version_restore(Version *version);
// Accepts NULL.
void version_let_go(Version *version);
