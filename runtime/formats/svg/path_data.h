// Reads SVG's path data, the text of a `d` attribute.
#pragma once

#include "base/curves.h"
#include "base/error.h"

// A zero follows the text. It adds to `curves`, which start empty. An error names the character, counting
// from 1, and shows the text there.
bool path_data_read(const char *text, size_t length, Curves *curves, Error *error);
