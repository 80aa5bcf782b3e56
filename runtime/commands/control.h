// `--control`: one command a line on standard input, each answered with one line of JSON.
#pragma once

#include <stddef.h>

// Runs one command, and changes the line meanwhile. The caller owns the answer.
struct json_object *control_answer(char *line, size_t length);

// Keeps standard output for the answers, and sends whatever else is printed to standard error.
void control_open(void);
void control_close(void);
// Runs the commands that have arrived, waiting up to `patience` seconds for one.
void control_serve(double patience);
