#include "gpu/uniform_block.h"

#include "base/memory.h"

#include <glad/gl.h>
#include <stdlib.h>
#include <string.h>

enum { WORD_BYTES = 4 };

struct UniformBlock {
  GLuint buffer;
  size_t size;
  bool is_sent;
  char bytes[];
};

UniformBlock *uniform_block_new(size_t size) {
  UniformBlock *block = memory_new(1, sizeof *block + size);
  block->size = size;
  return block;
}

void uniform_block_free(UniformBlock *block) {
  if (block) glDeleteBuffers(1, &block->buffer);
  free(block);
}

static GLint property(GLuint program, GLuint uniform, GLenum name) {
  GLint value = 0;
  glGetActiveUniformsiv(program, 1, &uniform, name, &value);
  return value;
}

BlockMember uniform_block_member(unsigned program, unsigned uniform, UniformBlock *const *blocks) {
  GLint index = property(program, uniform, GL_UNIFORM_BLOCK_INDEX);
  if (index < 0) return (BlockMember){0};
  return (BlockMember){blocks[index], property(program, uniform, GL_UNIFORM_OFFSET),
                       property(program, uniform, GL_UNIFORM_ARRAY_STRIDE),
                       property(program, uniform, GL_UNIFORM_MATRIX_STRIDE),
                       property(program, uniform, GL_UNIFORM_IS_ROW_MAJOR)};
}

void uniform_block_write(const BlockMember *member, int rows, int columns, const void *words, int length) {
  bool by_rows = member->is_row_major && columns > 1;
  int down = by_rows ? member->matrix_stride : WORD_BYTES,
      across = by_rows ? WORD_BYTES : member->matrix_stride;
  const char *word = words;
  for (int element = 0; element < length; element++) {
    for (int i = 0; i < rows * columns; i++, word += WORD_BYTES) {
      int offset = member->offset + element * member->array_stride + i / rows * across + i % rows * down;
      memcpy(member->block->bytes + offset, word, WORD_BYTES);
    }
  }
  member->block->is_sent = false;
}

// New storage for each change spares the driver a wait for the draws that read the old.
void uniform_block_bind(UniformBlock *block, const Buffer *buffer, int binding) {
  if (!block->buffer) glGenBuffers(1, &block->buffer);
  glBindBufferBase(GL_UNIFORM_BUFFER, (GLuint)binding, buffer ? buffer->name : block->buffer);
  if (buffer || block->is_sent) return;
  glBufferData(GL_UNIFORM_BUFFER, (GLsizeiptr)block->size, block->bytes, GL_DYNAMIC_DRAW);
  block->is_sent = true;
}
