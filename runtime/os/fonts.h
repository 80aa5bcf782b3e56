// The fonts that are installed. The system is not asked about them until one is needed.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// Where a page keeps those that its sketch has used.
#define FONTS_OF_PAGE "/fonts"

typedef struct {
  const char *path;
  int index; // within a collection
} FontFile;

// Offers the fonts that may have the character, the most like a sans serif first, until `take` returns true.
// It may leave out those that are in colour, or those that are not.
void fonts_offer(uint32_t character, bool in_color, bool (*take)(void *context, FontFile font),
                 void *context);
