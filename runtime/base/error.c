#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>

__attribute__((format(printf, 4, 0))) static void fill(Error *error, const char *file, int line,
                                                       const char *format, va_list arguments) {
  Error filled = {.line = line};
  snprintf(filled.file, sizeof filled.file, "%s", file);
  vsnprintf(filled.message, sizeof filled.message, format, arguments);
  *error = filled;
}

bool error_set(Error *error, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  fill(error, "", 0, format, arguments);
  va_end(arguments);
  return false;
}

bool error_at(Error *error, const char *file, int line, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  fill(error, file, line, format, arguments);
  va_end(arguments);
  return false;
}
