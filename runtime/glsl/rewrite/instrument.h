// What the rewrites of a listing share: reading it again, finding what to watch, and writing it out.
#pragma once

#include "glsl/rewrite/values.h"
#include "glsl/rewrite/watch.h"

#define OURS GLSL_RESERVED_PREFIX

// The original's main() is called OURS "traced". The rewrite's `head` and `tail` go round its text.
typedef struct {
  Rewrite rewrite;
  Writes writes;
  size_t preamble_tokens;
  GlslWatches watches;
  Text start; // statements that must run before the original's main()
} Instrument;

// Unless it `sees_library`, text that no user can open counts as Luster's own. instrument_end follows.
void instrument_begin(Instrument *instrument, const GlslListing *listing, bool sees_library);
// Returns the text, and leaves the watches. The caller frees both.
char *instrument_end(Instrument *instrument);

typedef enum {
  // Floats and their vectors alone, where they are assigned or returned. A watch's result replaces the value.
  WATCH_TO_HEAL,
  // Every value and statement. It also calls OURS "stepped"(old, step, number) and OURS "visit"(number).
  WATCH_ALL,
} WatchPurpose;

// A watch is a call of OURS "watch"(value, number), which returns the value.
void glsl_place_watches(Instrument *instrument, WatchPurpose purpose);

// watch_names.c
// The tokens as the user wrote them, without Luster's guards and prefixes.
void glsl_write_watch_name(const Token *first, const Token *last, char *name, size_t size);
const char *glsl_find_suspect(const Token *first, const Token *last);
// Whether Luster made the name up.
bool glsl_is_ours(const Word *name);

// Adds a line for each scalar and vector type, with its name for each T, and for each V the parameter `v` as
// a vector of four with the same scalar. `scalars` picks from "fiub", for float, int, uint and bool.
void glsl_for_each_vector(Text *text, const char *scalars, const char *line);
// The same for each matrix type, with `each` in place of every @, once for each column, which is its C.
void glsl_for_each_matrix(Text *text, const char *line, const char *each);
