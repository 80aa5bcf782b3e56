// Finds which word of an edited program is which of the one before, even where code has moved between files.
#pragma once

#include "formats/lua/syntax.h"

// Each word's counterpart, or -1. Counterparts are equal, or stand in the same place among equal ones.
typedef struct {
  int *old_of, *fresh_of;
} Alignment;

// The caller frees both arrays.
Alignment align_programs(const Syntax *old, const Syntax *fresh);
