// Takes the NaN out of objects, which would otherwise outlive the code that made it.
#pragma once

#include "base/error.h"
#include "base/text.h"
#include "base/versions.h"

enum { PAST_MAX = 24 };

// An object's earlier saved contents, the newest first.
struct Past {
  void *saved[PAST_MAX];
  size_t count;
};

typedef enum { CURE_NONE, CURE_FROM_PAST, CURE_STARTED_OVER } Cure;

// Gives each item that holds a NaN its last good value, or zeros where it has had none. Appends what it did
// to a save's line, as in "; ...". Returns whether there was anything to mend.
bool objects_mend(Text *line);

// For a type's `mend`, which says what a person knows the object by.
void mending_note(Mending *mending, Cure cure, const char *format, ...) PRINTF_LIKE(3);
// Mends `count` numbers, `each` of which make an item. `read` fills in as many from saved contents, or
// returns false where those do not correspond.
Cure mend_floats(float *numbers, size_t count, size_t each, const Past *past,
                 bool (*read)(void *saved, void *object, float *numbers), void *object);
