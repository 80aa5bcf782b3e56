// Which lines take a script's time, from samples of where it is. Recent frames count for most.
#pragma once

#include <stddef.h>

typedef struct {
  char *file, *text; // the text is for whoever adds the line to give, and may be NULL
  int line;
  double samples;
} LineCost;

// The result lasts until the next call.
LineCost *line_cost_add(const char *file, int line, int samples);
void line_cost_end_frame(void);
// For a save, which moves the lines, and for a frame that fails.
void line_cost_forget(void);
// The costliest come first, and `total` is the samples of them all. Returns how many there are.
size_t line_costs(const LineCost **lines, double *total);
