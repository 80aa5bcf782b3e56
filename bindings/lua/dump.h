// Reads a compiled function in the form that Lua 5.4's ldump.c writes.
#pragma once

#include "base/text.h"

#include <lua.h>
#include <stdint.h>

typedef struct {
  const unsigned char *next;
} DumpReader;

typedef struct {
  const char *chars; // not terminated; NULL where there is no string
  size_t length;
} DumpString;

// A local of the enclosing function, or else one of its upvalues.
typedef struct {
  unsigned char is_local, index, kind;
} Capture;

// Enough to tell a function from the others of its file.
typedef struct {
  int first_line, last_line, parameters, upvalues;
} Outline;

// One of a function's lists, to be read from `start`.
typedef struct {
  DumpReader start;
  size_t count;
} DumpList;

typedef struct {
  Outline outline;
  DumpString body; // its code and constants, which hold no line numbers and no slots of captured locals
  DumpList code, constants;
  const Capture *captures;
  size_t children;
  // dump_end_function fills these, which are empty if the dump is stripped.
  DumpList line_steps;    // a signed byte for each instruction
  DumpList line_anchors;  // two sizes each: an instruction and its line
  DumpList locals;        // a string and two sizes each: the first instruction in scope, and the one past it
  DumpList upvalue_names; // strings
} DumpFunction;

// Dumps the Lua function on top of the stack into `bytes`, whose characters the caller frees.
DumpReader dump_open(lua_State *L, Text *bytes, bool strip);
// The function's children lie between these two, and each must be read the same way.
DumpFunction dump_begin_function(DumpReader *reader);
void dump_end_function(DumpReader *reader, DumpFunction *function);

size_t dump_size(DumpReader *reader);
DumpString dump_string(DumpReader *reader);
// Steps over a constant of any type, and returns it if it is a string.
DumpString dump_constant(DumpReader *reader);
