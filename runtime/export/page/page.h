// `luster render FILES -o page.html`: the player and a sketch, as one web page.
#pragma once

#include "session/options.h"

bool page_is_path(const char *path);
// Checks the options, and makes them those of a rehearsal: a short run within WebGL 2's limits, which changes
// nothing outside.
bool page_settle_options(Options *options, Error *error);
// Comes before the app opens, to hear of every file that it reads.
bool page_begin(const Options *options, Error *error);
// Runs the open app, and writes the page. A failure is printed, and left in the exit status.
void page_export(void);
void page_end(void);
