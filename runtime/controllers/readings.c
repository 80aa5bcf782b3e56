#include "controllers/readings.h"

#include "base/log.h"
#include "base/root.h"

static ReadingLog readings;

static void release(void) { reading_log_free(&readings); }
ROOT_STATE(readings, LIFETIME_FILES, release)

void readings_begin(const ReadingLog *played) {
  release();
  if (played) readings = reading_log_copy(played);
}

void readings_truncate(int frame) { reading_log_truncate(&readings, frame); }

const ReadingLog *readings_log(void) { return &readings; }

bool readings_get(ReadingKind kind, const char *name, int frame, Reading *reading) {
  return reading_log_get(&readings, reading_log_track(&readings, kind, name), frame, reading);
}

void readings_add(ReadingKind kind, const char *name, int frame, const char *text) {
  Error error;
  if (!reading_log_add(&readings, kind, name, frame, text, &error))
    log_warning("luster", 0, "%s input is lost: %s", READING_KIND_NAMES[kind], error.message);
}

void readings_update(ReadingKind kind, const char *name, int frame, const char *text) {
  Reading last;
  if (!readings_get(kind, name, frame, &last) || strcmp(last.text, text) != 0)
    readings_add(kind, name, frame, text);
}
