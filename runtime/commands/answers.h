// JSON for another program to read, on standard output.
#pragma once

#include "base/error.h"

#include <json.h>
#include <stdio.h>

// Writes one line, and frees the answer. False if nobody is reading.
bool answer_send(FILE *output, json_object *answer);

// Any bytes will do.
json_object *answer_string(const char *string);
void answer_add_string(json_object *object, const char *key, const char *string);
// An object with `file` and `line`, and `text` under `key`.
json_object *answer_place(const char *file, int line, const char *key, const char *text);
