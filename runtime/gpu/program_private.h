// What the parts of a program share.
#pragma once

#include "gpu/program.h"

#include <stdint.h>

typedef union {
  float real;
  int32_t integer;
  uint32_t natural;
} Word;

// A copy on this side spares a variant from asking the driver, which would wait for it.
struct UniformValue {
  uint64_t version; // unique among all programs; in a variant, that of the value that it was last sent
  size_t original;  // in a variant, 1 + the index of the original's uniform, or 0
  int length;       // of the elements that are known here
  int set_length;   // of those that program_set has reached
  BlockMember member;
  Word words[];
};

// program.c

bool program_build(unsigned program, char *const texts[PROGRAM_STAGES], ProgramFailure *failure);
// Builds and reflects it, or deletes it and returns NULL.
Program *program_link(unsigned name, char *const texts[PROGRAM_STAGES], ProgramFailure *failure);

// program_values.c

UniformValue *value_new(const ProgramInput *uniform, BlockMember member);
// Stands for an initialiser in the text of the program in use, and so does not count as setting it.
void value_initialise(const ProgramInput *uniform, const double *numbers, int count);
// Sends the variant, which is in use, those of the original's values that have changed.
void values_follow(Program *variant, const Program *original);

// webgl/link.c

// As program_link, by way of GLSL ES.
Program *webgl_link(unsigned name, char *const texts[PROGRAM_STAGES], ProgramFailure *failure);
