// The memory behind a program's uniform block, so that its members can be set like any other uniform.
#pragma once

#include "gpu/buffer.h"

typedef struct UniformBlock UniformBlock;

// Where the driver has put one member. The strides are in bytes.
typedef struct {
  UniformBlock *block; // NULL for a uniform that is in none
  int offset, array_stride, matrix_stride, is_row_major;
} BlockMember;

// It starts as zeros. The caller calls uniform_block_free, which accepts NULL.
UniformBlock *uniform_block_new(size_t size);
void uniform_block_free(UniformBlock *block);
// `blocks` holds the program's, in the driver's order.
BlockMember uniform_block_member(unsigned program, unsigned uniform, UniformBlock *const *blocks);
// `words` holds `length` elements of four-byte numbers, column by column.
void uniform_block_write(const BlockMember *member, int rows, int columns, const void *words, int length);
// Binds what has been written, or a script's own `buffer` unless that is NULL.
void uniform_block_bind(UniformBlock *block, const Buffer *buffer, int binding);
