// The places where a program makes tables with named fields: braces with keys, and the assignments that fill
// a new local table, or `self` in a function such as `init`.
#pragma once

#include "base/text.h"
#include "formats/lua/syntax.h"

typedef struct {
  int constructor; // its anchor
  int word;        // the key, or the target of the assignment
  uint64_t name;
} Member;

typedef struct {
  int anchor;    // the opening brace, the local's declaration, or the function that fills `self`
  Span variable; // by which its code knows the table; may be all zeros
  Span class;    // the variable that holds the table's class; may be all zeros
  const Member *members;
  int count;
} Constructor;

typedef struct {
  ARRAY(Constructor) list; // in the order of their anchors
  ARRAY(Member) members;
} Constructors;

// Only those inside functions are listed, since the others make nothing while a sketch runs.
Constructors constructors_find(const Syntax *program);
void constructors_free(Constructors *constructors);
// NULL where there is none.
const Constructor *constructors_at(const Constructors *constructors, int anchor);
const Member *constructor_member(const Constructor *constructor, uint64_t name);
// The set of names on the lines that make the table, store it, or call its function. The caller frees it.
Map constructor_neighbours(const Syntax *program, const Constructor *constructor);
