// How a take spells a number and a string.
#pragma once

#include "base/text.h"

// With the fewest digits that read back as the same number.
void take_add_number(Text *text, double number);
// Escapes what is no visible ASCII, and the characters of `also`.
void take_add_escaped(Text *text, const char *string, const char *also);
// Undoes that in place. False if an escape is malformed, or stands for a zero.
bool take_unescape(char *word);
