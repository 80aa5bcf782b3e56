// The names of the variables that a save did something to, for its line in the log.
#pragma once

#include "base/text.h"
#include "graph/graph.h"

typedef enum {
  STARTED_OVER,
  SET_ASIDE,
  DROPPED,
  MENDED,
  ESTIMATED,
  LEFT_LACKING,
  LEFT_ON_OLD_CODE,
  OUTCOME_COUNT
} Outcome;

// All zeros is an empty list.
typedef struct {
  struct {
    ARRAY(char *) shown;
    bool more;
  } groups[OUTCOME_COUNT];
  Map seen; // the places that have been named, which a long list repeats
} Names;

// Adds a cell, or a table's field, written as the script would reach it.
void names_add(Names *names, Outcome outcome, const Graph *graph, int holder, Value key);
// Takes the text over.
void names_add_text(Names *names, Outcome outcome, char *text);
// Appends "; started over: a, b.c" and the like for each group that is not empty, and frees the list.
void names_finish(Names *names, Text *line);
