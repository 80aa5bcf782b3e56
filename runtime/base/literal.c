#include "base/literal.h"

#include <float.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool span_equals(Span a, Span b) {
  return a.end - a.start == b.end - b.start &&
         (a.end == a.start || memcmp(a.start, b.start, (size_t)(a.end - a.start)) == 0);
}

double literal_shortest(float number) {
  char text[32];
  for (int digits = 1;; digits++) {
    snprintf(text, sizeof text, "%.*g", digits, number);
    if (digits == DBL_DECIMAL_DIG || (float)strtod(text, NULL) == number) return strtod(text, NULL);
  }
}
