// Diagnostics on standard error, as `path:line: error: message`.
#pragma once

#include "base/error.h"

#include <stddef.h>

// Fills in the file and line of the script's current call.
typedef void (*LogLocator)(Error *place);

void log_set_locator(LogLocator locator);
// Gives a fault that has no file the place of the script's current call, if there is one.
void log_locate(Error *fault);

void log_info(const char *format, ...) PRINTF_LIKE(1);
void log_error(const Error *error);
void log_print_warning(const Error *warning);
// Prints a warning once for each line that has it. A NULL `file` means the script's current call; given a
// file, any thread may call it.
void log_warning(const char *file, int line, const char *format, ...) PRINTF_LIKE(3);
// Copies one of those warnings, counting from 0. False past the last.
bool log_recall_warning(size_t index, Error *warning);
// Lets every warning be printed again, and frees their record.
void log_forget_warnings(void);
