// Puts a fragment shader's statements under watch, for the NaN trace and the probe. Each passes its own
// definitions of the functions that the watches call.
#pragma once

#include "glsl/rewrite/listing.h"

typedef enum {
  WATCH_ASSIGNMENT,
  WATCH_COUNTER, // an assignment, in a loop's header, to a variable that the header declares
  WATCH_RETURN,
  WATCH_ARGUMENT,
  WATCH_CONDITION,
  WATCH_VISIT, // has no value, and only shows that its statement ran
} GlslWatchKind;

typedef enum { WATCHES_FLOATS, WATCHES_INTEGERS, WATCHES_BOOLEANS } GlslWatchScalar;

// One value of up to four numbers. A matrix has a watch for each column, and a struct for each member.
typedef struct {
  GlslPlace place;
  GlslWatchKind kind;
  char name[64]; // what is assigned to, as the user wrote it; or "return", "if" or "while"
  int namesakes; // the earlier watches of that name on its line
  GlslWatchScalar scalar;
  int rows, column, columns;
  const char *suspect; // static: the function or operator in it that is likeliest to make a NaN, or NULL
  bool is_compared;    // the variable is, somewhere
} GlslWatch;

// A watch's number is its position, from 1. Those of one line are together.
typedef ARRAY(GlslWatch) GlslWatches;
