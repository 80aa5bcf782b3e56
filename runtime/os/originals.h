// The files that this run has read, which no output may replace. Any thread may call these.
#pragma once

#include "base/error.h"

// Notes a file that is being read. Anything but an ordinary file is passed over.
void originals_add(const char *path);
// The same for a file that the command line names, which stays protected through restarts.
void originals_add_lasting(const char *path);
// Counts the runs from 1. A restart forgets what the last one read.
unsigned originals_run(void);
// Lets outputs replace the file as it is now, because this run wrote it or the user has asked for that.
void originals_waive(const char *path);
// Fails if `output` is one of them, by whatever name or link.
bool originals_check_output(const char *output, Error *error);
