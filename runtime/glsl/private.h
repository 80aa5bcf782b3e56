// What the parts of the GLSL reader share. A source owns every word, token and string reached from it.
#pragma once

#include "base/array.h"
#include "base/text.h"
#include "glsl/glsl.h"

// What a browser predefines. Names that start with GL_ cannot be defined, so these are renamed.
#define GLSL_BROWSER_EXTENSIONS                                                                              \
  "GL_OES_standard_derivatives GL_EXT_shader_texture_lod GL_EXT_frag_depth GL_EXT_draw_buffers"

// Only the driver can decide a condition that depends on its extensions.
typedef enum { TRUTH_NO, TRUTH_YES, TRUTH_UNKNOWN } Truth;

typedef enum {
  ROLE_OTHER, // numbers, punctuation, strings and comments
  ROLE_NAME,
  ROLE_VALUE_TYPE, // scalars, vectors and matrices
  ROLE_QUALIFIER,
  ROLE_STATEMENT,
} WordRole;

typedef struct {
  int changes; // by #define and #undef
  int branch;  // of the last change
  bool defined;
  bool has_parameters;   // in its last definition
  size_t body, body_end; // tokens
} Macro;

// Each distinct spelling is stored once.
typedef struct {
  const char *text;
  WordRole role;
  bool mentioned; // anywhere outside comments
  bool tested;    // by a conditional directive
  Macro macro;
  struct WordUse {
    bool used, declared, is_variable, is_function;
    bool is_written; // as a global, by what main() calls; glsl_walk finds these three
    bool may_be_read;
    const struct Token *read_at;   // a place that is sure to be compiled, or NULL
    size_t last_struct;            // 1 + its index among the declarations, or 0
    const char *as_name, *as_call; // what to write instead, or NULL
  } use;                           // found afresh by each scan
} Word;

typedef struct {
  const char *file; // NULL in generated text
  int line;
} Place;

typedef struct Token {
  Word *word;
  const char *comment; // the next thing on its line, or NULL
  Place place;
  int depth;  // of braces; a brace counts as outside its pair
  int branch; // the innermost one that the driver decides, or 0 for text that is sure to be compiled
  bool spaced, starts_line, in_directive;
} Token;

typedef ARRAY(Token) Tokens;

typedef struct {
  Truth active, taken; // this branch, and any earlier one
  bool skipped;        // the whole #if lies in a branch that is left out
  int branch, depth;
  Place place;
} Conditional;

typedef struct {
  const Word *guard;
  size_t conditionals; // open on entry
  bool once;
} OpenFile;

typedef struct {
  const char *name;
  bool required;
  Place place;
} Extension;

struct GlslSource {
  const GlslOptions *options;
  const char *ignored_directives; // may be NULL
  bool is_last_reader;            // no driver will see its directives, so no driver's macros are defined
  Word **words;                   // a hash table
  size_t word_count, word_slots;
  size_t bytes_read, includes_read;
  Tokens tokens; // without the branches that are sure to be left out
  int depth;
  ARRAY(Conditional) conditionals;
  ARRAY(bool) branch_is_open;
  ARRAY(OpenFile) open_files;
  ARRAY(Extension) extensions;
  ARRAY(GlslText) texts;
  GlslVersion version; // number 0 for none
  Place origin;        // where faults with no better place are reported
  ARRAY(GlslUniform) uniforms;
  GlslSource *emitted; // the expansion that glsl_emit last wrote, which has the next three
  ARRAY(Place) emitted_lines;
  size_t emitted_preamble;    // how many of them must come first
  const char *emitted_colour; // as in Rewrite
};

// tokens.c

Word *glsl_intern(GlslSource *source, const char *text, size_t length);
Word *glsl_word(GlslSource *source, const char *text);
// Moves the string into the source.
const char *glsl_own(GlslSource *source, char *string);
// NULL where there is none.
Word *glsl_find_word(const GlslSource *source, const char *text);
// `list` holds words with single spaces between them.
bool glsl_listed(const char *list, const char *word);
bool glsl_tokenize(GlslSource *source, const char *text, Place start, Tokens *tokens, Error *error);

static inline bool token_is(const Token *token, const char *text) {
  return strcmp(token->word->text, text) == 0;
}
static inline bool token_is_identifier(const Token *token) { return token->word->role != ROLE_OTHER; }

// conditions.c

bool glsl_is_skipping(const GlslSource *source);
int glsl_current_branch(const GlslSource *source);
Truth glsl_is_defined(const GlslSource *source, const Word *word);
// What a macro with one definition of one token stands for; otherwise the word itself.
const Word *glsl_resolve(const GlslSource *source, const Word *word);
void glsl_keep_tokens(GlslSource *source, const Token *tokens, size_t count);
// Each takes a whole directive, from its `#`.
void glsl_read_definition(GlslSource *source, const Token *line, size_t count);
bool glsl_read_conditional(GlslSource *source, const Token *line, size_t count, Error *error);

// expression.c

Truth glsl_evaluate(GlslSource *source, const Token *tokens, size_t count);
// From 1 for `||` upwards, and 0 for anything but a binary operator.
int glsl_precedence(const char *symbol);

// macros.c

// A copy with its macros expanded, unless `leaves_all` leaves them to the driver. It must not outlive the
// source. The caller calls glsl_free.
GlslSource *glsl_expand(GlslSource *source, bool leaves_all);
// Expands the macros that are sure to be defined now, but not the name after `defined`. A mistake gives no
// tokens. The caller frees the array.
Tokens glsl_expand_condition(GlslSource *source, const Token *tokens, size_t count);

// declarations.c

typedef enum {
  DECLARES_VARIABLE,
  DECLARES_FUNCTION,
  DECLARES_PARAMETER, // these follow their function
  DECLARES_STRUCT,
  DECLARES_MEMBER, // of a struct or an interface block; these follow their struct
} DeclarationKind;

typedef enum {
  STORAGE_NONE,
  STORAGE_CONST,
  STORAGE_IN,
  STORAGE_OUT,
  STORAGE_VARYING,
  STORAGE_UNIFORM,
  STORAGE_OTHER, // or hidden by a macro
} Storage;

enum { LOCATION_NONE = -1, LOCATION_UNKNOWN = -2 };

typedef struct {
  DeclarationKind kind;
  Storage storage;
  int location, dimensions;
  bool in_loop_header;
  const Token *first, *type;
  const Token *name;        // NULL for a parameter that has none
  const Token *initialiser; // its `=`, or NULL
  const Token *last;        // of this name's part of the declaration
  const Token *end;         // a variable's `;` or the `{` of a parameter's function; NULL where there is none
  const Token *loop_last;   // of the loop whose header declares it; glsl_walk finds this
  size_t structure;         // 1 + the index of the struct that is its type, or 0
  size_t block;             // the same for the interface block that it is an instance of
} Declaration;

typedef ARRAY(Declaration) Declarations;

// Also resets each word's `use`. The caller frees the array.
Declarations glsl_scan(GlslSource *source);
