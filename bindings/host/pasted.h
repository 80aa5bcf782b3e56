// Messages for what a web page, a word processor or another encoding leaves in Lua source.
#pragma once

#include "base/error.h"

#include <lua.h>

typedef enum { COMPILED, BAD_SYNTAX, BAD_CHARACTER } Compilation;

// As luaL_loadbufferx for text: pushes the chunk or a message. Where a character is to blame, it is named.
Compilation pasted_compile(lua_State *L, const char *text, size_t size, const char *chunk_name);
// The same for a typed line, which is an expression if it can be. `*source` gets the text that was compiled,
// for the caller to free.
bool pasted_compile_line(lua_State *L, const char *line, const char *chunk_name, char **source);
// Where a message quotes a word with an unseen character in it, adds which.
void pasted_explain_unseen(Error *error);
// For text that is about to be drawn. Raises if it has a literal that was saved in another encoding, and
// warns of any other bytes that are not UTF-8, since a sketch may well cut a character in two.
void pasted_check_text(lua_State *L, const char *chars, size_t length);
