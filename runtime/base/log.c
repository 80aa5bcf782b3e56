#include "base/log.h"

#include "base/array.h"
#include "base/hash.h"

#include <stdarg.h>
#include <stdio.h>

enum { MAX_WARNINGS = 200 };

static LogLocator script_locator;
static ARRAY(uint64_t) warned;

void log_set_locator(LogLocator locator) { script_locator = locator; }

void log_locate(Error *fault) {
  if (!fault->file[0] && script_locator) script_locator(fault);
}

void log_info(const char *format, ...) {
  char message[4096];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(message, sizeof message, format, arguments);
  va_end(arguments);
  fprintf(stderr, "%s\n", message);
}

static void print_fault(const Error *fault, const char *severity) {
  const char *file = fault->file[0] ? fault->file : "luster";
  if (fault->line > 0)
    fprintf(stderr, "%s:%d: %s: %s\n", file, fault->line, severity, fault->message);
  else
    fprintf(stderr, "%s: %s: %s\n", file, severity, fault->message);
}

void log_error(const Error *error) { print_fault(error, "error"); }

void log_warning(const char *file, int line, const char *format, ...) {
  if (warned.count >= MAX_WARNINGS) return;
  Error warning;
  error_at(&warning, file ? file : "", line, "%s", "");
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(warning.message, sizeof warning.message, format, arguments);
  va_end(arguments);

  uint64_t identity = hash_string(hash_string(0, warning.file), warning.message);
  ARRAY_EACH (seen, warned)
    if (*seen == identity) return;
  ARRAY_PUSH(warned, identity);
  log_locate(&warning);
  print_fault(&warning, "warning");
}

void log_forget_warnings(void) { ARRAY_FREE(warned); }
