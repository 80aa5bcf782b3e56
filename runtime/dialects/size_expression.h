// Arithmetic on a target's size, such as "floor($WIDTH / 4.0)".
#pragma once

#include "base/error.h"

// Input past these is refused.
enum { SIZE_EXPRESSION_MAX_BYTES = 1024, SIZE_EXPRESSION_MAX_DEPTH = 32 };

// Gives the value of `$name`, or returns false. `name` comes without its dollar sign.
typedef bool (*SizeVariable)(void *context, const char *name, double *value);

// The result is finite, but may be fractional, negative or huge.
bool size_expression_evaluate(const char *text, SizeVariable variable, void *context, double *result,
                              Error *error);
