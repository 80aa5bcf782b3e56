// Where a value is written in a source file, whatever its language.
#pragma once

#include <stdbool.h>

enum { LITERAL_MAX_ATOMS = 16 };

typedef struct {
  const char *start, *end;
} Span;

// A default, as spans of the file's text. One that is not written yet is empty, and lies where it would go.
typedef struct {
  Span whole;
  // Its numbers, truth values, strings and "#rrggbb" colours, in the order of the components.
  Span atoms[LITERAL_MAX_ATOMS];
  int count;
  const char *before, *after; // what goes round one that is not written yet
} Literal;

// Whether the two hold the same characters.
bool span_equals(Span a, Span b);
// The double with the fewest digits that rounds to this float.
double literal_shortest(float number);
