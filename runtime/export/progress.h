// A progress bar on standard error, drawn only where that is a terminal. Other messages wipe it out.
#pragma once

#include <stdbool.h>

typedef struct {
  bool visible;
  int total;
  double started_at, drawn_at;
} Progress;

// A single frame gets no bar.
Progress progress_start(int total_frames);
void progress_show(Progress *progress, int frames_done);
void progress_end(const Progress *progress);
