// Quick questions about a shader's raw text, asked before its dialect is known. They look outside comments,
// and follow neither includes nor `#if`.
#pragma once

#include "base/error.h"

bool dialect_is_json(const char *text);
// Points past the comments that start here, if any do.
const char *dialect_skip_comments(const char *at);

bool dialect_mentions(const char *text, const char *identifier);
bool dialect_mentions_any(const char *text, const char *const *names); // ended by NULL
bool dialect_defines_function(const char *text, const char *name);
bool dialect_declares_uniform(const char *text, const char *name);
bool dialect_declares_varying(const char *text, const char *type, const char *name);
bool dialect_declares_name(const char *text, const char *name); // right after a type, in any scope

// Says that the text, which starts at `first_line` of `path`, lacks its entry point, and which function may
// be meant for it. Returns false.
bool dialect_reject_entry(const char *text, const char *path, int first_line, Error *error);
