#include "base/color.h"

#include <stdlib.h>
#include <string.h>

bool color_parse(const char *text, float color[4]) {
  size_t digits = text[0] == '#' ? strspn(text + 1, "0123456789abcdefABCDEF") : 0;
  if ((digits != 3 && digits != 4 && digits != 6 && digits != 8) || text[digits + 1]) return false;
  unsigned long bits = strtoul(text + 1, NULL, 16);
  size_t channel_bits = digits < 6 ? 4 : 8, count = digits * 4 / channel_bits;
  unsigned long full = (1UL << channel_bits) - 1;
  color[3] = 1;
  for (size_t i = 0; i < count; i++)
    color[i] = (float)(bits >> (count - 1 - i) * channel_bits & full) / (float)full;
  return true;
}
