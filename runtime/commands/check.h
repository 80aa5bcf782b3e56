// `luster check`: runs a few frames, and reports errors and warnings.
#pragma once

#include "session/client.h"
#include "session/options.h"

// Returns the exit status.
int check_run(Options *options, const Client *client);
