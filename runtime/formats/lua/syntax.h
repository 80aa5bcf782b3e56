// The Lua files of a sketch as one row of tokens, with their nesting, declarations and assignments. It takes
// any text, but means something only for files that compile.
#pragma once

#include "base/array.h"
#include "base/hash.h"
#include "base/literal.h"
#include "base/map.h"

typedef enum {
  WORD_SIGN, // or a keyword
  WORD_NUMBER,
  WORD_STRING,
  WORD_PATH,   // a variable and the fields after it, as in a.b:c
  WORD_FIELDS, // fields after something else, as in the .b of a[1].b
  WORD_KEY,    // a name before = in a table's braces
  WORD_EDGE,   // before and after each file
} WordKind;

// Each int but the first two is the index of a word, or -1.
typedef struct {
  Span span;
  uint64_t hash; // of its text, less a string's quotes
  int file, line;
  int parent, function; // the innermost bracket or block that holds it, and the innermost `function`
  int closer;           // of a bracket or a block; for a declaration, the end of its scope
  int value;            // the start of what is assigned to it
  int earlier;          // the last declaration of the same name before this one
  int next_assignment;  // to the same name
  WordKind kind;
  bool is_assigned, is_declaration;
} Word;

// How a name is used, in all files together.
typedef struct {
  int as_variable, as_field, as_string;
  int assignments, first_assignment, last_declaration;
  bool is_filled_lazily; // as in `name[key] or` or `not name[key]`
} NameUses;

typedef struct {
  const char *path, *text;
} SourceFile;

typedef struct {
  ARRAY(SourceFile) files;
  ARRAY(Word) words;
  ARRAY(NameUses) uses;
  Map uses_index;
} Syntax;

// Both strings must outlive the program. All zeros is an empty one.
void syntax_add_file(Syntax *program, const char *path, const char *text);
void syntax_free(Syntax *program);

static inline uint64_t name_hash(Span name) {
  return hash_bytes(2, name.start, (size_t)(name.end - name.start));
}
NameUses syntax_uses(const Syntax *program, uint64_t name);

bool word_is(const Word *word, const char *text);
static inline bool word_has_names(const Word *word) {
  return word->kind >= WORD_PATH && word->kind <= WORD_KEY;
}
// Steps through a word's names. `name` starts as all zeros.
bool word_next_name(const Word *word, Span *name);
Span word_first_name(const Word *word);
Span word_last_name(const Word *word);
int word_count_names(const Word *word);

// The word after the expression that starts at `start`.
int syntax_skip_expression(const Syntax *program, int start);
// The declaration that a name refers to at a word, or -1 for a global.
int syntax_declaration(const Syntax *program, int at, Span name);
// The word that names a function, or that it is assigned to; or -1.
int syntax_function_name(const Syntax *program, int function);
