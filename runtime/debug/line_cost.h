// Which lines take a script's time, from samples of where it is. Recent frames count for most.
#pragma once

#include <stddef.h>

typedef struct {
  char *file;
  int line;
  double samples;
} LineCost;

void line_cost_add(const char *file, int line, int samples);
void line_cost_end_frame(void);
// A save moves the lines, so it calls this too.
void line_cost_forget(void);
// The costliest come first, and `total` is the samples of them all. Returns how many there are.
size_t line_costs(const LineCost **lines, double *total);
