// Parts a line of text into runs that can each be shaped in one piece, by the Unicode bidirectional
// algorithm.
#pragma once

#include "base/array.h"

#include <stdbool.h>
#include <stdint.h>

typedef enum { DIRECTION_OF_TEXT, DIRECTION_LEFT_TO_RIGHT, DIRECTION_RIGHT_TO_LEFT } Direction;

typedef struct {
  unsigned start, end; // in bytes
  uint32_t script;     // an ISO 15924 tag
  int8_t level;        // odd for right to left
} TextRun;

// All zeros is an empty one. Its memory serves line after line, until text_runs_free.
typedef struct {
  ARRAY(TextRun) runs; // in reading order; a tab or a carriage return is a run by itself
  bool right_to_left;  // the line's own direction, which unless given is that of its first letter

  ARRAY(uint32_t) characters, types, brackets;
  ARRAY(unsigned) offsets;
  ARRAY(int8_t) levels;
  ARRAY(int) order;
} TextRuns;

void text_runs_find(TextRuns *line, const char *chars, size_t length, Direction direction);
// The indices of `count` runs from `first` on, from left to right. They last until the next call.
const int *text_runs_order(TextRuns *line, size_t first, size_t count);
void text_runs_free(TextRuns *line);
