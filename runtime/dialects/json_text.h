// JSON through json-c, with faults placed in the user's file.
#pragma once

#include "base/error.h"

#include <json.h>

enum { JSON_TEXT_MAX_DEPTH = 32 };

// `text` starts at `first_line` of `path`, and `what` names it in a message. Trailing commas, comments and
// line breaks in strings are taken. The caller calls json_object_put.
json_object *json_text_parse(const char *text, size_t length, const char *what, const char *path,
                             int first_line, Error *error);
// 0 for anything but an array.
size_t json_list_length(json_object *list);
