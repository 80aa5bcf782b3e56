// Linked shader programs, and what the driver says they take.
#pragma once

#include "base/array.h"
#include "gpu/texture.h"
#include "gpu/uniform_block.h"

#include <stdbool.h>

enum { PROGRAM_STAGES = 6 }; // vertex, fragment, compute, the two of tessellation, and geometry

typedef enum {
  VALUE_FLOAT,
  VALUE_INT,
  VALUE_UINT,
  VALUE_BOOL,
  VALUE_SAMPLER,
  VALUE_IMAGE,
  VALUE_STORAGE,
  VALUE_BLOCK,
  VALUE_UNSUPPORTED
} ValueKind;

typedef struct {
  const char *name; // as in GLSL
  unsigned gl_type;
  ValueKind kind;
  int rows, columns;  // a vector has one column
  TextureShape shape; // a sampler's
  bool compares;      // a shadow sampler
} ValueType;

typedef struct UniformValue UniformValue;

// A uniform or an attribute.
typedef struct {
  char *name; // an array's has no "[0]"
  const ValueType *type;
  int location, length;
  bool is_array;
  int unit;            // a sampler's or an image's first unit, or a block's binding
  size_t least_bytes;  // a block's
  unsigned formats;    // an image's: a bit for each Format that it may have, or 0 for any
  UniformValue *value; // what program_set last gave a uniform of numbers; NULL for any other input
  UniformBlock *block; // a uniform block's, which follows its members in the list
} ProgramInput;

typedef struct {
  unsigned name;
  ARRAY(ProgramInput) uniforms, attributes;
  unsigned outputs; // a bit for each colour that it writes; all of them before OpenGL 4.3, which cannot tell
  bool tessellates, has_geometry;
  bool is_paired;          // program_use_variant has given it the original's units and bindings
  unsigned geometry_input; // OpenGL's name for the primitive
  int point_size_location; // of the uniform that program_size_points sets, or -1
} Program;

typedef struct {
  int stage; // -1 for the link
  char *log; // the caller frees it
} ProgramFailure;

// An absent stage's text is NULL. The caller calls program_free.
Program *program_new(char *const texts[PROGRAM_STAGES], ProgramFailure *failure);
// A program that can take the original's place in a draw, since their attributes have the same locations.
// With `captures`, it serves command_capture. NULL if the driver refuses it.
Program *program_new_variant(const Program *original, char *const texts[PROGRAM_STAGES], bool captures);
// Makes the variant current, and sends it those of the original's values that have changed. Any program that
// was built from the original's texts can stand for it.
void program_use_variant(Program *variant, const Program *original);
void program_free(Program *program);
// For these two, NULL is none.
void program_use(const Program *program);
const Program *program_in_use(void);
// WebGL has no glPointSize, so the program in use is told.
void program_size_points(float size);
// Whether the first element of a uniform is all zeros now.
bool program_holds_zeros(const Program *program, const ProgramInput *uniform);
// Sets the first `length` elements of a uniform of the program in use.
void program_set(const ProgramInput *uniform, const double *values, int length);
// Zeroes every element that has been set.
void program_forget_values(const Program *program);

static inline bool value_type_is_resource(const ValueType *type) {
  return type->kind >= VALUE_SAMPLER && type->kind <= VALUE_BLOCK;
}

static inline int value_type_size(const ValueType *type) { return type->rows * type->columns; }
