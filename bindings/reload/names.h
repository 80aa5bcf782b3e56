// The names of the variables that a save started over, for its line in the log.
#pragma once

#include "base/text.h"
#include "reload/plan.h"

// All zeros is an empty list.
typedef struct {
  ARRAY(char *) shown;
  bool more;
  Map seen; // the places that have been named, which a long list repeats
} Names;

// Adds a field of a kept node, written as the script would reach it.
void names_add(Names *names, const Plan *plan, int holder, const Field *field);
// Appends "; started over: a, b.c" unless the list is empty, and frees it.
void names_finish(Names *names, Text *line);
