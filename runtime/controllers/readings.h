// The run's log of controllers and microphones, which is part of its take. A sketch reads them only from
// here, so a replayed frame gets what the first one got.
#pragma once

#include "formats/take/reading_log.h"

// Begins the log again: empty for NULL, or as a take has it.
void readings_begin(const ReadingLog *played);
// Forgets the frames from this one on.
void readings_truncate(int frame);
const ReadingLog *readings_log(void);

// The value at a frame. False if there has been none.
bool readings_get(ReadingKind kind, const char *name, int frame, Reading *reading);
void readings_add(ReadingKind kind, const char *name, int frame, const char *text);
// The same, unless the value holds already.
void readings_update(ReadingKind kind, const char *name, int frame, const char *text);
