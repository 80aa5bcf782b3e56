// Lists a source's inputs and uniforms, with the defaults and ranges that comments give.
#include "media/glsl_private.h"

#include <ctype.h>
#include <math.h>

enum { MAX_VALUES = 16, MAX_NESTING = 4, MAX_INITIALISER_TOKENS = 128, MAX_COMMENT = 2048 };

typedef struct {
  double items[MAX_VALUES];
  int count;
} Values;

static void skip_spaces(const char **at) {
  while (isspace((unsigned char)**at)) ++*at;
}

static bool take(const char **at, char wanted) {
  skip_spaces(at);
  if (**at != wanted) return false;
  ++*at;
  return true;
}

static bool read_number(const char **at, double *number) {
  char *end = NULL;
  *number = strtod(*at, &end);
  if (end == *at || !isfinite(*number)) return false;
  *at = end + (*end && strchr("fFuU", *end));
  return !isalnum((unsigned char)**at);
}

static bool append(Values *values, double value) {
  if (values->count == MAX_VALUES) return false;
  values->items[values->count++] = value;
  return true;
}

// One value stands for every component of a vector, and for the diagonal of a matrix.
static void spread(Values *values, const char *type) {
  type += strspn(type, "biud");
  bool matrix = string_starts_with(type, "mat");
  if (values->count != 1 || (!matrix && !string_starts_with(type, "vec")) || type[3] < '2' || type[3] > '4')
    return;
  int columns = matrix ? type[3] - '0' : 1, rows = type[3] - '0';
  if (matrix && type[4] == 'x' && type[5] >= '2' && type[5] <= '4') rows = type[5] - '0';
  values->count = columns * rows;
  for (int i = 1; i < values->count; i++)
    values->items[i] = !matrix || i / rows == i % rows ? values->items[0] : 0;
}

static bool read_value(const char **at, Values *values, int nesting);

static bool read_constructor(const char **at, const char *type, Values *values, int nesting) {
  if (take(at, '[')) *at += strspn(*at, "0123456789 ]");
  if (nesting == MAX_NESTING || !take(at, '(')) return false;
  Values arguments = {0};
  do {
    if (!read_value(at, &arguments, nesting + 1)) return false;
  } while (take(at, ','));
  spread(&arguments, type);
  for (int i = 0; i < arguments.count; i++)
    if (!append(values, arguments.items[i])) return false;
  return take(at, ')');
}

static bool read_value(const char **at, Values *values, int nesting) {
  skip_spaces(at);
  const char *word = *at;
  double number = 0;
  if (!isalpha((unsigned char)*word)) return read_number(at, &number) && append(values, number);
  while (isalnum((unsigned char)**at)) ++*at;
  if (*at - word == 4 && string_starts_with(word, "true")) return append(values, 1);
  if (*at - word == 5 && string_starts_with(word, "false")) return append(values, 0);
  static const char *const types[] = {"vec", "ivec", "uvec", "bvec", "mat", "float", "int", "uint", "bool"};
  for (size_t i = 0; i < COUNT_OF(types); i++)
    if (string_starts_with(word, types[i])) return read_constructor(at, word, values, nesting);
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

// Returns the text after the default.
static const char *read_default(const char *text, GlslUniform *uniform) {
  Values values = {0};
  const char *at = text;
  if (!take(&at, '=') || !read_value(&at, &values, 0)) return text;
  bool is_scalar = !uniform->is_array && glsl_listed("float int uint bool", uniform->type);
  for (const char *next = at; !is_scalar && take(&next, ',') && read_value(&next, &values, 0);) at = next;
  if (continues_as_arithmetic(at)) return text;
  spread(&values, uniform->type);
  uniform->default_count = values.count;
  memcpy(uniform->defaults, values.items, sizeof values.items);
  return at;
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

// The comment after the name or its comma; failing that, the one that ends the declaration.
static const char *comment_beside(const Declaration *declaration) {
  const Token *last = declaration->last, *end = declaration->end;
  if (last->comment) return last->comment;
  if (!end) return "";
  if (last[1].comment) return last[1].comment;
  if (end->comment) return end->comment;
  return end[-1].comment ? end[-1].comment : "";
}

static GlslUniform describe(const GlslSource *source, const Declaration *declaration) {
  Place place = declaration->name->place;
  GlslUniform uniform = {.name = glsl_resolve(source, declaration->name->word)->text,
                         .type = glsl_resolve(source, declaration->type->word)->text,
                         .file = place.file ? place.file : "",
                         .line = place.line,
                         .is_array = declaration->dimensions > 0,
                         .comment = comment_beside(declaration)};
  read_initialiser(declaration, &uniform);
  if (*uniform.comment && strnlen(uniform.comment, MAX_COMMENT) < MAX_COMMENT)
    read_range(read_default(uniform.comment + 2, &uniform), &uniform);
  return uniform;
}

const GlslUniform *glsl_uniforms(GlslSource *source, size_t *count) {
  Declarations declarations = glsl_scan(source);
  source->uniforms.count = 0;
  ARRAY_EACH (declaration, declarations)
    if (declaration->kind == DECLARES_VARIABLE && declaration->storage == STORAGE_UNIFORM)
      ARRAY_PUSH(source->uniforms, describe(source, declaration));
  ARRAY_FREE(declarations);
  *count = source->uniforms.count;
  return source->uniforms.items;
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
