// A sketch's variables, as plain text for the inspector.
#pragma once

#include "base/array.h"

#include <stdbool.h>
#include <stdint.h>

typedef enum {
  VARIABLE_GROUP, // the locals, the globals, or a stretch of a long table
  VARIABLE_NUMBER,
  VARIABLE_STRING,
  VARIABLE_TABLE,
  VARIABLE_FUNCTION,
  VARIABLE_OTHER,
} VariableKind;

// One row of a tree. Both texts are UTF-8 on one line, and the holder frees them.
typedef struct {
  char *name, *value;
  uint64_t path; // identifies its place in the tree, and is never 0
  int depth;
  VariableKind kind;
  bool can_open, is_open;
} Variable;

typedef ARRAY(Variable) Variables;

static inline void variables_free(Variables *rows) {
  ARRAY_EACH (row, *rows) free(row->name), free(row->value);
  ARRAY_FREE(*rows);
}
