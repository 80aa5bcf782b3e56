// A take as the text that docs/takes.md defines.
#pragma once

#include "base/text.h"
#include "formats/take/take_data.h"

enum { TAKE_VERSION = 1, TAKE_MAX_BYTES = 512 << 20, TAKE_MAX_FRAMES = 10000000, TAKE_MAX_PARAMETERS = 8192 };

// `bytes` is followed by a zero, and `path` is only for errors. Either way the caller frees the take.
bool take_parse(Take *take, const char *path, const char *bytes, size_t size, Error *error);
// Fails only past the limits. Either way the caller frees the text.
bool take_print(Take *take, Text *text, Error *error);
