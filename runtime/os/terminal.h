// The standard streams, and the terminal that they may lead to.
#pragma once

#include <stdbool.h>
#include <stdio.h>

bool terminal_is_behind(int descriptor);
// The width of the terminal behind standard error, or 0.
int terminal_columns(void);
// Returns a stream to standard output, or NULL, and sends whatever else is printed there to standard error.
FILE *terminal_take_output(void);
// Makes standard input empty, for children too.
void terminal_drop_input(void);
// The same, but returns a descriptor for what it was.
int terminal_take_input(void);
// Sends standard error nowhere.
void terminal_drop_errors(void);
// Prints on standard error with no lock and no buffer, so it is safe in a signal handler or a rescue.
void terminal_print_now(const char *text);
