#include "base/log.h"

#include "base/array.h"
#include "base/hash.h"

#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>

enum { MAX_WARNINGS = 200 };

typedef struct {
  uint64_t identity;
  Error warning;
} Warned;

static LogLocator script_locator;
static ARRAY(Warned) warned;
static pthread_mutex_t warned_lock = PTHREAD_MUTEX_INITIALIZER;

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
  pthread_mutex_lock(&warned_lock);
  bool is_new = warned.count < MAX_WARNINGS;
  for (size_t i = 0; is_new && i < warned.count; i++) is_new = warned.items[i].identity != identity;
  if (is_new) ARRAY_PUSH(warned, (Warned){identity, *warning});
  pthread_mutex_unlock(&warned_lock);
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
  pthread_mutex_lock(&warned_lock);
  bool exists = index < warned.count;
  if (exists) *warning = warned.items[index].warning;
  pthread_mutex_unlock(&warned_lock);
  return exists;
}

void log_forget_warnings(void) {
  pthread_mutex_lock(&warned_lock);
  ARRAY_FREE(warned);
  pthread_mutex_unlock(&warned_lock);
}
