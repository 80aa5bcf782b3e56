// `luster check`: runs a few frames, and reports errors and warnings.
#pragma once

#include "app/client.h"
#include "app/options.h"

// Returns the exit status.
int check_run(const Options *options, const Client *client);
