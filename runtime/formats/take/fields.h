// The fields of a take's `start` and `frame` lines, for the reader and the writer.
#pragma once

#include "formats/take/take_frames.h"

typedef enum { FIELD_NUMBERS, FIELD_WHOLE_NUMBERS, FIELD_BUTTONS, FIELD_FLAG } FieldKind;

typedef struct {
  const char *name;
  FieldKind kind;
  int count;
  size_t offset; // in a TakeFrame
  double least, most;
} Field;

// In the order of a line, down to one with no name.
extern const Field FRAME_FIELDS[];

size_t field_size(const Field *field);
// Gives a field of `now` the value that it has where a line leaves it out. The fields before it are set.
void field_imply(const Field *field, const TakeFrame *before, TakeFrame *now);
