// The text that the driver was given for one stage, with the user's file and line for each line of it.
#pragma once

#include "base/array.h"
#include "glsl/rewrite/rewrite.h"

#include <stdint.h>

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
  ARRAY(GlslText) texts; // what the user wrote, with the files that it includes
  uint64_t hash;         // of all that
  int shares;
} GlslListing;

// `text` is what glsl_emit last wrote for the source. The caller calls glsl_listing_free, which accepts NULL.
GlslListing *glsl_listing_new(const GlslSource *source, const char *text);
// For a rewrite of the listing's text, which it takes over. No line of it has a place.
GlslListing *glsl_listing_of_rewrite(const GlslListing *listing, char *text);
// Each share needs a call of that too.
GlslListing *glsl_listing_share(GlslListing *listing);
void glsl_listing_free(GlslListing *listing);

// Where the user first writes a name.
GlslPlace glsl_listing_find(const GlslListing *listing, const char *name);
// The last statement of the user's that gives a fragment its colour.
GlslPlace glsl_listing_output(const GlslListing *listing);
