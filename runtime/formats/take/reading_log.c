#include "formats/take/reading_log.h"

#include "base/hash.h"
#include "os/descriptor.h"

#include <errno.h>

// The file is a ring as large as a take can be, so a show that runs for days does not fill the disk.
enum { RING_BYTES = 512 << 20 };

const char *const READING_KIND_NAMES[] = {"midi", "osc", "microphone", NULL};

static uint64_t key_of(ReadingKind kind, const char *name) { return hash_string(kind, name) | 1; }

const ReadingTrack *reading_log_track(const ReadingLog *log, ReadingKind kind, const char *name) {
  int position = map_get(&log->by_name, key_of(kind, name));
  return position < 0 ? NULL : &log->tracks.items[position];
}

static bool store(ReadingLog *log, ReadingKey *key, const char *text) {
  if ((size_t)key->size <= sizeof key->text) {
    memcpy(key->text, text, (size_t)key->size);
    return true;
  }
  if (!log->file) log->file = descriptor_open_temporary() + 1;
  key->offset = log->written;
  log->written += key->size;
  return log->file &&
         descriptor_write_all_at(log->file - 1, key->offset % RING_BYTES, text, (size_t)key->size);
}

bool reading_log_add(ReadingLog *log, ReadingKind kind, const char *name, int frame, const char *text,
                     Error *error) {
  if (strlen(text) > READING_MAX_BYTES)
    return error_set(error, "the value is longer than %d bytes", READING_MAX_BYTES);
  if (!reading_log_track(log, kind, name)) {
    if (log->tracks.count == READING_MAX_TRACKS)
      return error_set(error, "too many controls: the limit is %d", READING_MAX_TRACKS);
    *map_slot(&log->by_name, key_of(kind, name)) = (int)log->tracks.count;
    ARRAY_PUSH(log->tracks, (ReadingTrack){.kind = kind, .name = string_copy(name)});
  }
  ReadingTrack *track = (ReadingTrack *)reading_log_track(log, kind, name);
  int last = track->keys.count ? ARRAY_LAST(track->keys).frame : -1;
  if (frame < last) return true;
  ReadingKey key = {.frame = frame, .size = (int)strlen(text)};
  if (!store(log, &key, text)) return error_set(error, "cannot write a temporary file: %s", strerror(errno));
  track->keys.count -= frame == last;
  ARRAY_PUSH(track->keys, key);
  return true;
}

static size_t keys_before(const ReadingTrack *track, int64_t frame) {
  size_t low = 0, high = track->keys.count;
  while (low < high) {
    size_t middle = (low + high) / 2;
    if (track->keys.items[middle].frame < frame)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

bool reading_log_get(const ReadingLog *log, const ReadingTrack *track, int frame, Reading *reading) {
  size_t count = track ? keys_before(track, (int64_t)frame + 1) : 0;
  if (count == 0) return false;
  const ReadingKey *key = &track->keys.items[count - 1];
  reading->frame = key->frame;
  reading->text[key->size] = '\0';
  if ((size_t)key->size <= sizeof key->text) {
    memcpy(reading->text, key->text, (size_t)key->size);
    return true;
  }
  return log->written - key->offset <= RING_BYTES &&
         descriptor_read_at(log->file - 1, key->offset % RING_BYTES, reading->text, (size_t)key->size) ==
             key->size;
}

void reading_log_truncate(ReadingLog *log, int frame) {
  ARRAY_EACH (track, log->tracks) track->keys.count = keys_before(track, frame);
}

ReadingLog reading_log_copy(const ReadingLog *log) {
  ReadingLog copy = {0};
  Reading reading;
  Error ignored;
  ARRAY_EACH (track, log->tracks)
    ARRAY_EACH (key, track->keys)
      if (reading_log_get(log, track, key->frame, &reading))
        reading_log_add(&copy, track->kind, track->name, key->frame, reading.text, &ignored);
  return copy;
}

void reading_log_free(ReadingLog *log) {
  ARRAY_EACH (track, log->tracks) {
    free(track->name);
    ARRAY_FREE(track->keys);
  }
  ARRAY_FREE(log->tracks);
  map_free(&log->by_name);
  if (log->file) descriptor_close(log->file - 1);
  *log = (ReadingLog){0};
}
