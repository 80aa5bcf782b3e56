// What a file's code reads, sets and spells out, as Lua's own compiler has understood it. A comment, or a
// word inside a string, is none of these.
#pragma once

#include <lua.h>
#include <stdbool.h>
#include <stddef.h>

typedef enum {
  USE_READ,       // of a global or a field
  USE_READ_LOCAL, // as a value of its own, such as a function to call
  USE_SET,        // of a global or a field
  USE_SET_LOCAL,  // or its declaration
  USE_STRING,     // a literal, whose text is the name
  USE_LAST_ZERO,  // a 0 that ends a list, a statement's arguments, or four arguments or more
} UseKind;

// Its strings last only as long as the visit.
typedef struct {
  UseKind kind;
  const char *name; // as in "unpack", "math.pow" or ".field", where the table has no name
  size_t length;    // of a literal, which may hold zero bytes
  const char *from; // the name that a set takes its value from, or ""
  bool is_function; // the set defines one, at this line
  bool is_top_level;
  const char *file;
  int line;
} Use;

typedef void (*UseVisitor)(const Use *use, void *context);

// Goes through a loaded file that compiles, or all of them if `path` is NULL. The visitor must not raise.
void uses_visit(lua_State *L, const char *path, UseVisitor visit, void *context);
// Whether any loaded file has such a use.
bool uses_include(lua_State *L, UseKind kind, const char *name);
// The part of a name after its last dot.
const char *use_last_part(const char *name);
