// Arithmetic on a target's size, such as "floor($WIDTH / 4.0)".
#pragma once

#include "base/error.h"

// Gives the value of `$name`, or returns false.
typedef bool (*SizeVariable)(void *context, const char *name, double *value);

bool size_expression_evaluate(const char *text, SizeVariable variable, void *context, double *result,
                              Error *error);
