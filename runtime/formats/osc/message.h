// One message of Open Sound Control, through liblo or, on Windows, oscpack.
#pragma once

#include "base/error.h"

#include <stddef.h>

// `type` is the argument's tag. A number is in this machine's byte order, and may be aligned to four bytes
// only. A string ends with a zero. For the other types `argument` is not to be read.
typedef bool (*OscArgumentTaker)(void *context, char type, const void *argument);

// Loads the library.
bool osc_message_prepare(Error *error);
// Gives each argument to `take`. False if that refuses one, or the message is malformed.
bool osc_message_read(char *bytes, size_t size, OscArgumentTaker take, void *context);
