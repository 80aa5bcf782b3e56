// `--control`: one command a line on standard input, each answered with one line of JSON.
#pragma once

// Keeps standard output for the answers, and sends whatever else is printed to standard error.
void control_open(void);
void control_close(void);
// Runs the commands that have arrived, waiting up to `patience` seconds for one.
void control_serve(double patience);
