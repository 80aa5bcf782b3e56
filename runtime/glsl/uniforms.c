// Lists a source's inputs and uniforms, with the defaults and ranges that comments give.
#include "base/color.h"
#include "base/map.h"
#include "glsl/default.h"
#include "glsl/private.h"
#include "glsl/shader_text.h"

#include <ctype.h>
#include <math.h>

enum { MAX_VALUES = 16, MAX_NESTING = 4, MAX_INITIALISER_TOKENS = 128, MAX_COMMENT = 2048 };

static void skip_spaces(const char **at) {
  while (isspace((unsigned char)*(*at = shader_text_skip_blanks(*at)))) ++*at;
}

static bool take(const char **at, char wanted) {
  skip_spaces(at);
  if (**at != wanted) return false;
  ++*at;
  return true;
}

static bool read_number(const char **at, double *number) {
  char *end = NULL;
  skip_spaces(at);
  *number = strtod(*at, &end);
  if (end == *at || !isfinite(*number)) return false;
  *at = end + (*end && strchr("fFuU", *end));
  return !isalnum((unsigned char)**at);
}

static bool append(GlslDefault *found, double value) {
  if (found->count == MAX_VALUES) return false;
  found->values[found->count++] = value;
  return true;
}

static bool note_atom(GlslDefault *found, const char *start, const char *end) {
  if (found->literal.count == LITERAL_MAX_ATOMS) return false;
  found->literal.atoms[found->literal.count++] = (Span){start, end};
  return true;
}

// One value stands for every component of a vector, and for the diagonal of a matrix.
static void spread(GlslDefault *found, const char *type) {
  type += strspn(type, "biud");
  bool matrix = string_starts_with(type, "mat");
  if (found->count != 1 || (!matrix && !string_starts_with(type, "vec")) || type[3] < '2' || type[3] > '4')
    return;
  int columns = matrix ? type[3] - '0' : 1, rows = type[3] - '0';
  if (matrix && type[4] == 'x' && type[5] >= '2' && type[5] <= '4') rows = type[5] - '0';
  found->count = columns * rows;
  for (int i = 1; i < found->count; i++)
    found->values[i] = !matrix || i / rows == i % rows ? found->values[0] : 0;
}

static bool read_value(const char **at, GlslDefault *found, int nesting);

static bool read_constructor(const char **at, const char *type, GlslDefault *found, int nesting) {
  if (take(at, '[')) *at += strspn(*at, "0123456789 ]");
  if (nesting == MAX_NESTING || !take(at, '(')) return false;
  GlslDefault arguments = {.literal = found->literal};
  do {
    if (!read_value(at, &arguments, nesting + 1)) return false;
  } while (take(at, ','));
  spread(&arguments, type);
  found->literal = arguments.literal;
  for (int i = 0; i < arguments.count; i++)
    if (!append(found, arguments.values[i])) return false;
  return take(at, ')');
}

// Follows the `#` and its digits.
static bool read_hex_color(const char *start, const char *end, GlslDefault *found) {
  char *text = string_slice(start, (size_t)(end - start));
  float color[4];
  bool read = color_parse(text, color) && note_atom(found, start, end);
  free(text);
  for (int i = 0; read && i < ((end - start) % 4 == 1 ? 4 : 3); i++)
    read = append(found, literal_shortest(color[i]));
  return read;
}

static bool read_value(const char **at, GlslDefault *found, int nesting) {
  skip_spaces(at);
  const char *word = *at;
  double number = 0;
  if (!isalpha((unsigned char)*word) && *word != '#')
    return read_number(at, &number) && append(found, number) && note_atom(found, word, *at);
  for (++*at; isalnum((unsigned char)**at);) ++*at;
  if (*word == '#') return read_hex_color(word, *at, found);
  if ((*at - word == 4 && string_starts_with(word, "true")) ||
      (*at - word == 5 && string_starts_with(word, "false")))
    return append(found, *word == 't') && note_atom(found, word, *at);
  static const char *const types[] = {"vec",   "ivec", "uvec", "bvec", "mat",
                                      "float", "int",  "uint", "bool", "color3"};
  for (size_t i = 0; i < COUNT_OF(types); i++)
    if (string_starts_with(word, types[i])) return read_constructor(at, word, found, nesting);
  return false;
}

// Arithmetic is not evaluated, and its first term would be the wrong default.
static bool continues_as_arithmetic(const char *at) {
  skip_spaces(&at);
  if (!*at || !strchr("+-*/", *at) || at[1] == '/' || at[1] == '*') return false;
  bool product = *at == '*' || *at == '/';
  at++;
  skip_spaces(&at);
  return product || isdigit((unsigned char)*at) || *at == '.';
}

const char *glsl_read_default(const char *text, bool is_scalar, GlslDefault *found) {
  const char *at = text;
  if (!take(&at, '=')) return NULL;
  skip_spaces(&at);
  *found = (GlslDefault){.literal.whole.start = at};
  if (!read_value(&at, found, 0)) return NULL;
  GlslDefault longer = *found;
  for (const char *next = at; !is_scalar && take(&next, ',') && read_value(&next, &longer, 0); at = next)
    *found = longer;
  found->literal.whole.end = at;
  return continues_as_arithmetic(at) ? NULL : at;
}

// Returns the text after the default.
static const char *read_default(const char *text, GlslUniform *uniform) {
  GlslDefault found;
  bool is_scalar = !uniform->is_array && glsl_listed("float int uint bool", uniform->type);
  const char *rest = glsl_read_default(text, is_scalar, &found);
  if (!rest) return text;
  spread(&found, uniform->type);
  if (*found.literal.whole.start == '#' && found.count == 3 && strcmp(uniform->type, "vec4") == 0)
    append(&found, 1);
  uniform->default_count = found.count;
  memcpy(uniform->defaults, found.values, sizeof found.values);
  return rest;
}

static void read_range(const char *text, GlslUniform *uniform) {
  const char *at = strchr(text, '[');
  double minimum = 0, maximum = 0;
  if (!at || !take(&at, '[') || !read_number(&at, &minimum) || !take(&at, ',') ||
      !read_number(&at, &maximum) || !take(&at, ']') || minimum >= maximum)
    return;
  uniform->has_range = true;
  uniform->minimum = minimum;
  uniform->maximum = maximum;
}

static void read_initialiser(const Declaration *declaration, GlslUniform *uniform) {
  if (!declaration->initialiser || declaration->last - declaration->initialiser > MAX_INITIALISER_TOKENS)
    return;
  Text text = {0};
  for (const Token *token = declaration->initialiser; token <= declaration->last; token++)
    text_add(&text, token->word->text);
  if (*read_default(text.chars, uniform)) uniform->default_count = 0;
  free(text.chars);
}

// The token that has the comment after the name or its comma; failing that, the one that ends the
// declaration.
static const Token *commented_token(const Declaration *declaration) {
  const Token *last = declaration->last, *end = declaration->end;
  if (last->comment) return last;
  if (!end) return NULL;
  if (last[1].comment) return last + 1;
  if (end->comment) return end;
  return end[-1].comment ? end - 1 : NULL;
}

static GlslUniform describe(const GlslSource *source, const Declaration *declaration) {
  Place place = declaration->name->place;
  const Token *commented = commented_token(declaration);
  GlslUniform uniform = {.name = glsl_resolve(source, declaration->name->word)->text,
                         .type = glsl_resolve(source, declaration->type->word)->text,
                         .file = place.file ? place.file : "",
                         .line = place.line,
                         .is_array = declaration->dimensions > 0,
                         .has_initialiser = declaration->initialiser != NULL,
                         .owns_comment = commented == declaration->last ||
                                         (commented == declaration->last + 1 && token_is(commented, ",")),
                         .comment = commented ? commented->comment : "",
                         .after_default = ""};
  const Token *name = declaration->name;
  if (name + 3 <= &ARRAY_LAST(source->tokens) && token_is(name + 1, "[") && token_is(name + 3, "]"))
    uniform.length = (int)strtol(glsl_resolve(source, name[2].word)->text, NULL, 0);
  read_initialiser(declaration, &uniform);
  if (*uniform.comment) {
    char *text = string_slice(uniform.comment + 2, strnlen(uniform.comment + 2, MAX_COMMENT));
    const char *rest = read_default(text, &uniform);
    uniform.comment_has_default = rest != text;
    uniform.after_default = uniform.comment + 2 + (rest - text);
    read_range(rest, &uniform);
    free(text);
  }
  return uniform;
}

const GlslUniform *glsl_uniforms(GlslSource *source, size_t *count) {
  Declarations declarations = glsl_scan(source);
  Map first_readers = {0}; // of each comment
  source->uniforms.count = 0;
  ARRAY_EACH (declaration, declarations) {
    if (declaration->kind != DECLARES_VARIABLE || declaration->storage != STORAGE_UNIFORM) continue;
    ARRAY_PUSH(source->uniforms, describe(source, declaration));
    const Token *commented = commented_token(declaration);
    int *first = commented ? map_slot(&first_readers, (uintptr_t)commented) : NULL;
    if (first && *first >= 0)
      source->uniforms.items[*first].shares_comment = ARRAY_LAST(source->uniforms).shares_comment = true;
    else if (first)
      *first = (int)source->uniforms.count - 1;
  }
  map_free(&first_readers);
  ARRAY_FREE(declarations);
  *count = source->uniforms.count;
  return source->uniforms.items;
}

// An instance is declared just after the members of its block.
static const char *instance_of(const Declarations *all, const Declaration *block) {
  const Declaration *next = block + 1, *end = all->items + all->count;
  while (next < end && next->kind == DECLARES_MEMBER) next++;
  return next < end && next->block == (size_t)(block - all->items) + 1 ? next->name->word->text : NULL;
}

GlslMember *glsl_members(GlslSource *source, size_t *count) {
  Declarations declarations = glsl_scan(source);
  ARRAY(GlslMember) members = {0};
  GlslMember member = {0};
  ARRAY_EACH (declaration, declarations) {
    if (declaration->kind == DECLARES_STRUCT) {
      bool is_block = declaration->storage == STORAGE_UNIFORM;
      member.block = is_block ? declaration->type->word->text : NULL;
      member.instance = is_block ? instance_of(&declarations, declaration) : NULL;
    }
    if (declaration->kind != DECLARES_MEMBER) continue;
    member.name = glsl_resolve(source, declaration->name->word)->text;
    ARRAY_PUSH(members, member);
  }
  ARRAY_FREE(declarations);
  *count = members.count;
  return members.items;
}

const char *glsl_input_type(GlslSource *source, const char *name) {
  if (!glsl_mentions(source, name)) return NULL;
  Declarations declarations = glsl_scan(source);
  const char *type = NULL;
  ARRAY_EACH (input, declarations)
    if (input->kind == DECLARES_VARIABLE && token_is(input->name, name) &&
        (input->storage == STORAGE_VARYING || input->storage == STORAGE_IN))
      type = glsl_resolve(source, input->type->word)->text;
  ARRAY_FREE(declarations);
  return type;
}
