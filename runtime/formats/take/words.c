#include "formats/take/words.h"

#include <ctype.h>
#include <float.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void take_add_number(Text *text, double number) {
  char digits[32];
  for (int count = DBL_DIG; count <= DBL_DECIMAL_DIG; count++) {
    snprintf(digits, sizeof digits, "%.*g", count, number);
    if (strtod(digits, NULL) == number) break;
  }
  text_add(text, digits);
}

void take_add_escaped(Text *text, const char *string, const char *also) {
  for (; *string; string++) {
    unsigned char byte = (unsigned char)*string;
    if (byte <= ' ' || byte >= 127 || byte == '%' || strchr(also, byte))
      text_addf(text, "%%%02X", byte);
    else
      text_append(text, string, 1);
  }
}

bool take_unescape(char *word) {
  char *to = word;
  for (const char *from = word; *from; to++) {
    if (*from != '%') {
      *to = *from++;
      continue;
    }
    bool is_hex = isxdigit((unsigned char)from[1]) && isxdigit((unsigned char)from[2]);
    if (!is_hex || !(*to = (char)strtol((char[]){from[1], from[2], '\0'}, NULL, 16))) return false;
    from += 3;
  }
  *to = '\0';
  return true;
}
