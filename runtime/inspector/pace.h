// Spaces out work whose cost depends on the sketch, so that looking never takes much of the time.
#pragma once

#include <stdbool.h>

// All zeros is due at once.
typedef struct {
  double began_at, due_at;
  unsigned serial; // of the drawing that the work last saw
} Pace;

// Whether to do the work now, and then call pace_end. Work that is put off keeps the inspector awake.
bool pace_begin(Pace *pace);
void pace_end(Pace *pace, double least_wait);
