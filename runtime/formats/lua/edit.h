// What an edit did to the text of a program: which names it changed, and which words it left alone.
#pragma once

#include "formats/lua/alignment.h"

// One spelling that has given way to another, in enough places to be meant.
typedef struct {
  Span from, to;
  uint64_t from_hash, to_hash;
  int old_word, fresh_word; // one of the places
  int votes;
} Rename;

typedef struct {
  ARRAY(Rename) list;
  Map by_from, by_to;
} Renames;

typedef struct {
  Syntax old, fresh;
  Alignment alignment;
  bool changes_code; // not only comments and spaces
  Renames names;     // of single variables and fields
  Renames paths;     // of whole paths, as from `x` to `player.x`
  Renames strings;
} Edit;

// Both programs must have their files by now. The caller calls edit_free.
void edit_compare(Edit *edit);
void edit_free(Edit *edit);

// NULL for a name that has not been changed.
const Rename *renames_from(const Renames *renames, uint64_t old_hash);
const Rename *renames_to(const Renames *renames, uint64_t fresh_hash);

// The fresh `function` that has taken most of an old one's words, or -1.
int edit_follow_function(const Edit *edit, int old_function);
// Whether a fresh expression is spelled as it was, apart from renames.
bool edit_keeps_expression(const Edit *edit, int fresh_start);
// Whether that holds for everything that is assigned to the name outside functions, or in a table's braces.
bool edit_keeps_initial_value(const Edit *edit, uint64_t name);
// Whether the name is only ever set to one unedited integer, which goes in `start`, and stepped from there.
bool edit_keeps_counter(const Edit *edit, uint64_t name, long long *start);
