// What controllers and microphones gave, frame by frame. A value is a word of ASCII, as a take spells it.
// Long ones lie in a temporary file, so that an hour of a microphone takes little memory.
#pragma once

#include "base/array.h"
#include "base/map.h"
#include "base/text.h"

enum { READING_MAX_BYTES = 4096, READING_MAX_TRACKS = 16384 };

typedef enum { READING_MIDI, READING_OSC, READING_MICROPHONE, READING_KINDS } ReadingKind;
// Ended by NULL.
extern const char *const READING_KIND_NAMES[];

typedef struct {
  int frame, size;
  union {
    char text[8];
    int64_t offset;
  };
} ReadingKey;

typedef struct {
  ReadingKind kind;
  char *name;
  ARRAY(ReadingKey) keys;
} ReadingTrack;

// All zeros is an empty one.
typedef struct {
  ARRAY(ReadingTrack) tracks;
  Map by_name;
  int file; // its descriptor plus one
  int64_t written;
} ReadingLog;

typedef struct {
  int frame; // since which it has held
  char text[READING_MAX_BYTES + 1];
} Reading;

// NULL where there is none. It is good until a track is added.
const ReadingTrack *reading_log_track(const ReadingLog *log, ReadingKind kind, const char *name);
// Replaces a value at the same frame, and does nothing before a later one. It fails past the limits, or with
// no room on disk.
bool reading_log_add(ReadingLog *log, ReadingKind kind, const char *name, int frame, const char *text,
                     Error *error);
// The track may be NULL. False before its first value, and for a long value that 512 MiB of others have
// followed.
bool reading_log_get(const ReadingLog *log, const ReadingTrack *track, int frame, Reading *reading);
// Forgets the values from that frame on.
void reading_log_truncate(ReadingLog *log, int frame);
ReadingLog reading_log_copy(const ReadingLog *log);
void reading_log_free(ReadingLog *log);
