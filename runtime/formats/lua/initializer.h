// Turns the value of a constructor's field into code that can be run later, for a table that is already
// alive.
#pragma once

#include "formats/lua/constructor.h"

typedef struct {
  // A chunk that returns a function from the table to the value. The function's upvalues stand for the
  // file's locals of the same names.
  Text code;
  bool reads_table, reads_variables;
  bool is_momentary; // it reads the clock, the input, or a variable that the running sketch sets
  bool is_pure;      // it calls nothing that could give another result each time
} Initializer;

typedef struct {
  const Syntax *program;
  const Constructor *constructor;
  // Whether a local of a file can be had as an upvalue. Any other is computed from its declaration.
  bool (*is_captured)(const char *path, Span name, const void *context);
  // Whether the tables have a member already, so that it can stand for the argument that it was set to.
  bool (*is_present)(const Member *member, const void *context);
  // The field that the tables were given a local of this name in, though the constructor no longer does so.
  // It is all zeros where there is none.
  Span (*former_field)(Span local, const void *context);
  const void *context;
} InitializerSource;

// False where the value depends on something that is gone, such as a loop's variable. Either way the caller
// frees the code.
bool initializer_write(const InitializerSource *source, const Member *member, Initializer *initializer);
