// What the parts of the translator share. It reads the tokens once, knows the type of every expression, and
// leaves edits beside the tokens.
#pragma once

#include "base/map.h"
#include "glsl/es/es.h"
#include "glsl/private.h"

#define OURS GLSL_RESERVED_PREFIX

// Each of the three numbers converts to those after it.
typedef enum {
  BASE_UNKNOWN,
  BASE_VOID,
  BASE_BOOL,
  BASE_INT,
  BASE_UINT,
  BASE_FLOAT,
  BASE_STRUCT,
  BASE_SAMPLER
} Base;

enum { UNKNOWN_LENGTH = -1 };

typedef struct {
  Base base;
  int rows, columns; // a scalar has one of each, and a vector one column
  int length;        // of an array; otherwise 0
  int structure;     // a struct's position in the list
  const char *name;  // a struct's or a sampler's
} Type;

typedef struct {
  Type type;
  size_t first, last; // tokens
  bool is_constant, has_effects;
  bool is_color;         // it is an output of a fragment stage
  bool is_shared;        // it is part of a global variable or an output parameter
  const double *numbers; // NULL unless they are known
  int count;
} Expression;

typedef ARRAY(Expression) Expressions;

typedef struct {
  const Word *name;
  Type type;
} Member;

typedef struct {
  ARRAY(Member) members;
  const char *name;
  size_t end;        // the semicolon after a global struct; otherwise 0
  int depth;         // of the structs within it, itself included
  bool has_array;    // at any depth
  bool has_odd_name; // the same for a member with two underscores in a row
  bool has_picker;   // a function that stands in for `?:`
  bool is_flattened; // it is a block of inputs or outputs, whose members become variables
} Structure;

typedef struct {
  Type result;
  ARRAY(Type) parameters;
  bool has_effects;
  ARRAY(const Word *) uses; // the globals and the functions that it names
  int earlier;              // the last one before it with the same name, or -1
} Function;

typedef struct {
  const Word *name;
  Expression value;
  bool is_type;
  const char *spelling;     // NULL for the name itself
  const Word *lacking_type; // of a uniform that has been dropped, and so may not be used
  int hidden;               // the binding that the name had before, or -1
} Binding;

// A statement that declares one input.
typedef struct {
  const Word *name;
  size_t first, last;
  const char *as_variable; // the same statement for a plain variable
} Input;

typedef struct {
  const char *before, *instead, *after; // each may be NULL
} Change;

typedef struct {
  GlslSource *source;
  GlslStage stage;
  unsigned shared_locations;
  ARRAY(const Token *) code; // without directives; the last is a sentinel
  Change *changes;           // one a token
  size_t at;
  int nesting;
  bool is_in_brackets; // of a `for`, where a declaration cannot be split
  ARRAY(Binding) bindings;
  ARRAY(Structure) structures;
  ARRAY(Function) functions;
  ARRAY(Input) inputs;
  ARRAY(const Word *) reached;    // by main or by a global's initialiser
  Map scope, overloads, supplied; // each from a word to an index
  int function;                   // the one being read, or -1
  int initialisers;               // of globals, which have become functions
  ARRAY(double *) numbers;
  Text head; // functions that go ahead of the text
  GlslEsStage result;
} Translator;

static inline const Word *word_at(const Translator *translator, size_t position) {
  return translator->code.items[position < translator->code.count ? position : translator->code.count - 1]
      ->word;
}
static inline const char *peek(const Translator *translator, size_t ahead) {
  return word_at(translator, translator->at + ahead)->text;
}
static inline bool at_end(const Translator *translator) {
  return translator->at + 1 == translator->code.count;
}
static inline bool sees(const Translator *translator, const char *text) {
  return strcmp(peek(translator, 0), text) == 0;
}
// Returns the position of the token that it steps over.
static inline size_t advance(Translator *translator) {
  return at_end(translator) ? translator->at : translator->at++;
}
static inline bool take(Translator *translator, const char *text) {
  return sees(translator, text) && (advance(translator), true);
}

// es.c

enum { ES_MAX_NESTING = 200 };

// The text belongs to the source.
const char *es_format(Translator *translator, const char *format, ...) PRINTF_LIKE(2);
// Goes round the tokens, and round whatever has been put round them so far.
void es_surround(Translator *translator, size_t first, size_t last, const char *before, const char *after);
void es_drop(Translator *translator, size_t first, size_t last);
// The tokens as they will be written.
const char *es_text(Translator *translator, size_t first, size_t last);
// Only the first refusal counts.
void es_refuse(Translator *translator, size_t position, const char *what, const char *fix);
// Notes that the code being read names a global or a function.
void es_note_use(Translator *translator, const Word *name);
// NULL where the name has none.
const Binding *es_find(const Translator *translator, const Word *name);

// types.c

static inline Type es_vector(Base base, int rows) { return (Type){base, rows, 1, 0, 0, NULL}; }
static inline bool es_is_number(Type type) {
  return type.base >= BASE_INT && type.base <= BASE_FLOAT && !type.length;
}
// Its base is unknown if the word is no type.
Type es_type_named(const Translator *translator, const Word *word);
// Leaves out an array's brackets.
const char *es_name_of(Translator *translator, Type type);
// What one index, or a place in a list in braces, gives.
Type es_part_of(const Translator *translator, Type type, size_t index);
// Makes explicit the conversion that desktop GLSL would make, if there is one.
void es_convert(Translator *translator, Expression *value, Base base);
// 0 for an exact fit, more for each conversion, and -1 where there is none.
int es_cost_of_converting(Type from, Type to);

// constants.c. Each fills in the result's numbers, if it can.

void es_fold_literal(Translator *translator, Expression *result, const char *text);
void es_fold_unary(Translator *translator, Expression *result, char symbol);
void es_fold_binary(Translator *translator, Expression *result, const Expression *left, const char *symbol,
                    const Expression *right);
void es_fold_constructor(Translator *translator, Expression *result, const Expressions *parts);
void es_fold_part(Translator *translator, Expression *result, const Expression *whole, const char *letters);
void es_fold_call(Translator *translator, Expression *result, const char *name, const Expressions *arguments);
// Notes a uniform's initialiser in the result.
void es_keep_initial_value(Translator *translator, const char *name, const Expression *value);

// built_ins.c

// Its base is unknown for any other name.
Type es_built_in_variable(const char *name);
bool es_is_built_in_function(const char *name);
// Converts the arguments, and supplies the function if only desktop GLSL has it.
Expression es_call_built_in(Translator *translator, size_t name, Expressions *arguments);
// What to write in place of a name that only desktop GLSL has; NULL for any other.
const char *es_fix_for(const char *name);
// Refuses such a name at that position.
void es_check_name(Translator *translator, size_t position, const Word *name);

// expressions.c

Expression es_read_sequence(Translator *translator);
Expression es_read_assignment(Translator *translator);
// An expression or a list in braces, converted to the type.
Expression es_read_initialiser(Translator *translator, Type type);
// Reads any brackets, which make the type an array.
void es_read_brackets(Translator *translator, Type *type);

// declarations.c

bool es_sees_declaration(const Translator *translator);
void es_read_declaration(Translator *translator);
void es_leave_scope(Translator *translator, size_t bindings);

// statements.c

void es_read_statement(Translator *translator);
