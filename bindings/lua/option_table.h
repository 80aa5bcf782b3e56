// The one reader of options tables.
#pragma once

#include <lua.h>
#include <stddef.h>

typedef enum {
  OPTION_BOOLEAN, // bool
  OPTION_INT,     // int, rounded down, from `least` to `most`
  OPTION_NUMBER,  // float, from `least` to `most`
  OPTION_DOUBLE,  // the same as a double
  OPTION_WORD,    // an enumeration: the position in `words`
  OPTION_STRING,  // const char *, which the table keeps alive
  OPTION_COLOR,   // float[4]
  OPTION_VEC3,    // float[3]
  OPTION_VALUE,   // int: the stack index at which the value is left
} OptionType;

typedef struct {
  const char *name; // NULL ends the list
  OptionType type;
  size_t offset;
  const char *const *words;
  double least, most;
} Option;

#define VALUE_OPTION(Options, name)                                                                          \
  { #name, OPTION_VALUE, offsetof(Options, name), NULL, 0, 0 }

// Fills the fields of `target` that the table at `index` names; nil is an empty table. Returns a bit for each
// option given, by position.
unsigned arg_options(lua_State *L, int index, const Option *options, void *target);
