// `luster new`: writes a sketch from a template.
#pragma once

#include "session/options.h"

// Returns the exit status.
int starter_run(const Options *options);
