#include "base/log.h"

#include "base/array.h"
#include "base/hash.h"

#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>

enum { MAX_WARNINGS = 200 };

typedef struct {
  uint64_t identity;
  Error warning;
} Warned;

static struct {
  LogLocator locator;
  ARRAY(Warned) warned;
  atomic_flag lock; // over `warned`
} logger = {.lock = ATOMIC_FLAG_INIT};

// Nobody holds it for longer than a look through the warnings, so spinning will do.
static void lock(void) {
  while (atomic_flag_test_and_set(&logger.lock)) continue;
}

static void unlock(void) { atomic_flag_clear(&logger.lock); }

void log_set_locator(LogLocator locator) { logger.locator = locator; }

void log_locate(Error *fault) {
  if (!fault->file[0] && logger.locator) logger.locator(fault);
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
  char message[sizeof fault->message];
  memcpy(message, fault->message, sizeof message);
  for (char *at = message; (at = strchr(at, '\x1B'));) *at = '?'; // quoted input must not drive the terminal
  if (fault->line > 0)
    fprintf(stderr, "%s:%d: %s: %s\n", file, fault->line, severity, message);
  else
    fprintf(stderr, "%s: %s: %s\n", file, severity, message);
}

void log_error(const Error *error) { print_fault(error, "error"); }

void log_print_warning(const Error *warning) { print_fault(warning, "warning"); }

static bool record_if_new(const Error *warning) {
  uint64_t identity = hash_string(hash_string((uint64_t)warning->line, warning->file), warning->message);
  lock();
  bool is_new = logger.warned.count < MAX_WARNINGS;
  for (size_t i = 0; is_new && i < logger.warned.count; i++)
    is_new = logger.warned.items[i].identity != identity;
  if (is_new) ARRAY_PUSH(logger.warned, (Warned){identity, *warning});
  unlock();
  return is_new;
}

void log_warning(const char *file, int line, const char *format, ...) {
  Error warning;
  error_at(&warning, file ? file : "", line, "%s", "");
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(warning.message, sizeof warning.message, format, arguments);
  va_end(arguments);

  log_locate(&warning);
  if (record_if_new(&warning)) log_print_warning(&warning);
}

bool log_recall_warning(size_t index, Error *warning) {
  lock();
  bool exists = index < logger.warned.count;
  if (exists) *warning = logger.warned.items[index].warning;
  unlock();
  return exists;
}

void log_forget_warnings(void) {
  lock();
  ARRAY_FREE(logger.warned);
  unlock();
}
