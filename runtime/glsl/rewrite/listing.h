// The text that the driver was given for one stage, with the user's file and line for each line of it.
#pragma once

#include "base/array.h"
#include "glsl/rewrite/rewrite.h"

// `file` is NULL where the text is Luster's own. It belongs to the listing.
typedef struct {
  const char *file;
  int line;
} GlslPlace;

typedef struct {
  char *text;
  ARRAY(GlslPlace) lines;
  size_t preamble; // the lines that must come first
  char *colour;    // the first output, as a vec4; NULL where that is in doubt
  ARRAY(char *) files;
} GlslListing;

// `text` is what glsl_emit last wrote for the source. The caller calls glsl_listing_free, which accepts NULL.
GlslListing *glsl_listing_new(const GlslSource *source, const char *text);
void glsl_listing_free(GlslListing *listing);

// Where the user first writes a name.
GlslPlace glsl_listing_find(const GlslListing *listing, const char *name);
// The last statement of the user's that gives a fragment its colour.
GlslPlace glsl_listing_output(const GlslListing *listing);

// A statement whose value a traced shader watches.
typedef struct {
  GlslPlace place;
  char name[64];       // the variable, or "" for a `return`
  const char *suspect; // static: the function or operator in it that is likeliest to make a NaN, or NULL
  bool is_compared;    // the variable is, somewhere
} GlslWatch;

// A fragment shader whose red is the number, from 1, of the first watch to see a NaN, whose green is 1
// where the original's colour has one, whose blue is 1 where that is black, and whose alpha counts the
// watches passed. Its holder frees both members.
typedef struct {
  char *text;
  ARRAY(GlslWatch) watches;
} GlslTrace;

// An array of ivec4. The watches whose numbers are in it replace a NaN with a number.
#define GLSL_HEALED_UNIFORM GLSL_RESERVED_PREFIX "healed"
enum { GLSL_MAX_HEALED = 8 };

// The listing must have a `colour`, and outlive the trace.
GlslTrace glsl_listing_trace(const GlslListing *listing);
