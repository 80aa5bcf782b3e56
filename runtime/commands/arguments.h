// Reads the command line.
#pragma once

#include "session/options.h"

// A failure is wrong usage. Either way the caller calls options_free.
bool options_parse(Options *options, int argc, char **argv, Error *error);
void options_free(Options *options);
void options_print_help(void);
