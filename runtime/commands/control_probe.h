// The control command that reads a line of a shader at one pixel.
#pragma once

#include "base/error.h"

#include <json.h>

bool control_probe(const char *argument, json_object *answer, Error *error);
