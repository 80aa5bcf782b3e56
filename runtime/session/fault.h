// An error that stands until it is mended, with what a person needs to mend it.
#pragma once

#include "base/error.h"

enum { EXCERPT_LINES = 7, EXCERPT_WIDTH = 240 };

// The source lines around an error.
typedef struct {
  int first_line, count;
  char lines[EXCERPT_LINES][EXCERPT_WIDTH];
} Excerpt;

typedef struct {
  Error error;
  Excerpt excerpt;
  char trace[1024];   // the user's own frames, one a line
  const char *advice; // static text, or NULL
} Fault;

// Fills the excerpt from the error's file as it is now.
void fault_read_excerpt(Fault *fault);
// Prints it on standard error.
void fault_print(const Fault *fault);
