// What the files that work on a typeface share.
#pragma once

#include "formats/font/text_runs.h"
#include "formats/font/typeface.h"

#include <freetype/freetype.h>
#include <hb-ft.h>

typedef struct {
  Ink ink;
  bool is_known;
} KnownInk;

struct Typeface {
  TypefaceFacts facts;
  char *owned_bytes;
  FT_Library library;
  FT_Face outlines;
  hb_font_t *shaper;
  hb_buffer_t *buffer;
  TextRuns line; // the one being shaped
  float em;      // ems in a font unit
  KnownInk *inks;
  bool is_built_in;
  bool is_shaping; // its buffer is in use, while another font shapes what it lacks
};

// NULL for a glyph that has none. It is good until the next glyph is loaded.
FT_Outline *typeface_load_outline(Typeface *face, unsigned glyph);
