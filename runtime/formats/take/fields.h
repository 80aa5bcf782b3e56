// The fields of a take's `start` and `frame` lines, for the reader and the writer.
#pragma once

#include "formats/take/take_frames.h"

typedef enum { FIELD_NUMBERS, FIELD_WHOLE_NUMBERS, FIELD_BUTTONS, FIELD_FLAG, FIELD_TEXT } FieldKind;

typedef struct {
  const char *name;
  FieldKind kind;
  int count;
  size_t offset; // in a TakeFrame
  double least, most;
  const char *const *buttons; // their names
  const char *use;            // the kind of input that a `uses` line must name, or NULL
  bool is_fleeting;           // it is zero where a line leaves it out
} Field;

// In the order of a line, down to one with no name.
extern const Field FRAME_FIELDS[];

// What a `uses` line may name, down to NULL.
extern const char *const TAKE_USES[];

size_t field_size(const Field *field);
// Gives a field of `now` the value that it has where a line leaves it out. The fields before it are set.
void field_imply(const Field *field, const TakeFrame *before, TakeFrame *now);
