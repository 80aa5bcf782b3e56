// The part of lua/internals.h that takes a compiled file apart, to make closures of its inner functions.
#pragma once

#include "base/array.h"
#include "base/text.h"
#include "lua/internals.h"

typedef struct {
  FunctionShape shape;
  uint64_t fingerprint;        // as from internals_fingerprint with a seed of 0
  size_t start, captures, end; // within the dump
} InnerFunction;

typedef struct {
  Text dump;
  ARRAY(InnerFunction) functions; // in the order of their `function` keywords
} Chunk;

// Reads the chunk on top of the stack. The caller frees both members.
Chunk internals_read_chunk(lua_State *L);
// Pushes a function that returns a new closure of the inner function, with upvalues of its own that are nil.
// Returns false, and pushes nothing, if it has too many.
bool internals_push_closure_maker(lua_State *L, const Chunk *chunk, const InnerFunction *function);
