// The files that this run has read, which no output may replace. A restart forgets them. Any thread may
// call these.
#pragma once

#include "base/error.h"

// Notes a file that is being read. Anything but an ordinary file is passed over.
void originals_add(const char *path);
// Tells `listener`, which may be NULL, of each such file from now on. Only the main thread may be reading.
void originals_listen(void (*listener)(const char *path));
// Lets outputs replace the file as it is now, because this run wrote it or the user has asked for that.
// This lasts through restarts, until other files are opened.
void originals_waive(const char *path);
// For an export, whose sketch may restart itself.
void originals_keep_through_restarts(bool keep);
// Fails if `output` is one of them, by whatever name or link.
bool originals_check_output(const char *output, Error *error);
