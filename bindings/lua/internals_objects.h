// The part of lua/internals.h that finds an object's metatable and code without the stack, from lobject.h.
#pragma once

#include "lua/internals_table.h"

// NULL for none.
static inline void *table_metatable(const TableStart *table) {
  const struct {
    TableStart start;
    void *metatable;
  } *whole = (const void *)table;
  return whole->metatable;
}

// Identifies the code that a Lua closure runs, which all closures of one `function` share.
static inline const void *closure_prototype(const void *closure) {
  const struct {
    void *next;
    unsigned char tag, marked, upvalue_count;
    void *gray_list, *prototype;
  } *start = closure;
  return start->prototype;
}
