#include "base/mending.h"

#include "base/array.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>

enum { MAX_NAMED = 8 };

struct Mending {
  Text names[CURE_STARTED_OVER + 1];
  int counts[CURE_STARTED_OVER + 1];
};

void mending_note(Mending *mending, Cure cure, const char *format, ...) {
  char name[256];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(name, sizeof name, format, arguments);
  va_end(arguments);
  int place = mending->counts[cure]++;
  if (place < MAX_NAMED) text_addf(&mending->names[cure], "%s%s", place ? ", " : "", name);
  if (place == MAX_NAMED) text_add(&mending->names[cure], " and more");
}

bool objects_mend(Text *line) {
  static const char *const HEADINGS[] = {
      [CURE_FROM_PAST] = "no longer NaN", [CURE_STARTED_OVER] = "started over from NaN"};
  Mending mending = {0};
  objects_finish_deferred();
  for (Object *object = NULL; (object = objects_next(NULL, object));) {
    if (object->is_scratch || !object->changed_at || !object->type->saver->mend) continue;
    Past past;
    objects_list_past(object, &past);
    object->type->saver->mend(object, &past, &mending);
  }
  for (Cure cure = CURE_FROM_PAST; cure <= CURE_STARTED_OVER; cure++) {
    if (mending.counts[cure]) text_addf(line, "; %s: %s", HEADINGS[cure], mending.names[cure].chars);
    free(mending.names[cure].chars);
  }
  return mending.counts[CURE_FROM_PAST] || mending.counts[CURE_STARTED_OVER];
}

static bool is_good(const float *item, size_t each) {
  for (size_t i = 0; i < each; i++)
    if (!isfinite(item[i])) return false;
  return true;
}

// An infinity by itself may be meant, but beside a NaN it is a stage of the same overflow.
Cure mend_floats(float *numbers, size_t count, size_t each, const Past *past,
                 bool (*read)(void *saved, void *object, float *numbers), void *object) {
  bool has_nan = false;
  for (size_t i = 0; i < count; i++) has_nan |= isnan(numbers[i]);
  if (!has_nan) return CURE_NONE;
  ARRAY(size_t) spoiled = {0};
  for (size_t i = 0; i + each <= count; i += each)
    if (!is_good(numbers + i, each)) ARRAY_PUSH(spoiled, i);
  float *earlier = memory_new(count, sizeof *earlier);
  for (size_t age = 0; spoiled.count && age < past->count; age++) {
    if (!read(past->saved[age], object, earlier)) continue;
    size_t left = 0;
    ARRAY_EACH (at, spoiled)
      if (is_good(earlier + *at, each))
        memcpy(numbers + *at, earlier + *at, each * sizeof *numbers);
      else
        spoiled.items[left++] = *at;
    spoiled.count = left;
  }
  ARRAY_EACH (at, spoiled)
    for (size_t i = *at; i < *at + each; i++)
      if (!isfinite(numbers[i])) numbers[i] = 0;
  Cure cure = spoiled.count ? CURE_STARTED_OVER : CURE_FROM_PAST;
  ARRAY_FREE(spoiled);
  free(earlier);
  return cure;
}
