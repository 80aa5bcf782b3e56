// What is known of the value of an expression, and the guards that rest on it.
#pragma once

#include "glsl/rewrite/private.h"

typedef enum { SCALAR_UNKNOWN, SCALAR_BOOL, SCALAR_INTEGER, SCALAR_FLOAT } Scalar;

// A scalar has one row and one column, and a vector one column.
typedef struct {
  Scalar scalar;
  int rows, columns;
} Shape;

typedef struct {
  const Token *open, *close; // its brackets
  const char *length;
} CountedIndex;

// The variable of a loop such as `for (int i = 0; i < N; i++)`.
typedef struct {
  const Token *limit, *limit_end; // a constant expression after the comparison; NULL once that is in doubt
  ARRAY(CountedIndex) indices;    // those that are just the variable
} Counter;

// All zeros knows nothing.
typedef struct {
  Shape shape; // of an array's elements
  const Declaration *declaration;
  int dimensions;     // those of the declaration that are still to be indexed
  const char *length; // an array's, as GLSL, or NULL
  const char *path;   // names an array or struct of the same type, with no side effects; or NULL
  Word *global;       // the global variable, or member of a block, that it is a part of
  Counter *counter;   // that it is
  bool varies;        // it is surely not a constant expression
  bool nonzero;       // it is a constant that surely holds no zero
  const Token *first, *last;
} Value;

typedef enum { WRITE_ASSIGNMENT, WRITE_POSTFIX, WRITE_DECLARATION, WRITE_ARGUMENT } WriteKind;

// A place where a variable gets a value. A prefix `++` counts as an assignment.
typedef struct {
  WriteKind kind;
  Value target;
  const Token *first, *last; // the whole expression; for an `out` argument, the function's name
  const Word *function;      // the one that it is in
  bool in_loop_header;
  bool value_varies; // a declaration's initialiser is surely not a constant expression
} Write;

// The inner come before the outer.
typedef struct Writes {
  Write *items;
  size_t count, capacity;
} Writes;

enum { GLSL_MAX_ARGUMENTS = 16 };

typedef struct {
  const Token *name;
  Value arguments[GLSL_MAX_ARGUMENTS]; // the first ones
  int count;
} Call;

// values.c

static inline bool shapes_match(Shape a, Shape b) {
  return a.scalar && a.scalar == b.scalar && a.rows == b.rows && a.columns == b.columns;
}
Shape glsl_shape_named(const char *type);
// `path` is what the text calls the thing declared, or NULL.
Value glsl_declared_value(Rewrite *rewrite, const Declaration *declaration, const char *path);
Value glsl_literal_value(const char *number);
Value glsl_element_value(Rewrite *rewrite, Value whole);
Value glsl_member_value(Rewrite *rewrite, Value whole, const Token *member);
Value glsl_combined_value(Value left, const char *symbol, Value right);
Shape glsl_built_in_result(const Call *call);

// guards.c

void glsl_guard_index(Rewrite *rewrite, const Value *whole, const Value *index, const Token *open,
                      const Token *close);
// Ends the counter's loop, and frees it.
void glsl_settle_counter(Rewrite *rewrite, Counter *counter);
void glsl_guard_division(Rewrite *rewrite, const Value *dividend, const Value *divisor);
void glsl_guard_smoothstep(Rewrite *rewrite, const Call *call);
