// Evaluates the condition of an #if. Whatever is in doubt, mistakes included, is left to the driver.
#include "glsl/private.h"

enum { MAX_TERMS = 512 };

typedef struct {
  const char *terms[MAX_TERMS];
  size_t count, next;
  bool in_doubt;
} Expression;

// The macros have been expanded, so a name that is left stands for 0, unless it may be the driver's.
static void read_terms(Expression *expression, const GlslSource *source, const Tokens *tokens) {
  const Token *end = tokens->items + tokens->count;
  for (const Token *token = tokens->items; token < end; token++) {
    bool tests = token_is(token, "defined");
    bool bracketed = tests && end - token > 3 && token_is(token + 1, "(") && token_is(token + 3, ")");
    const Token *name = token + tests + bracketed;
    bool is_named = name < end && token_is_identifier(name);
    Truth truth = is_named ? glsl_is_defined(source, name->word) : tests ? TRUTH_UNKNOWN : TRUTH_NO;
    expression->in_doubt |= truth == TRUTH_UNKNOWN;
    expression->terms[expression->count++] = !is_named                     ? token->word->text
                                             : tests && truth == TRUTH_YES ? "1"
                                                                           : "0";
    if (is_named) token = name + bracketed;
  }
}

static const char *peek(const Expression *expression) {
  return expression->next < expression->count ? expression->terms[expression->next] : "";
}

static bool accept_term(Expression *expression, const char *term) {
  bool found = strcmp(peek(expression), term) == 0;
  expression->next += found;
  return found;
}

// Drivers compute in 32 or 64 bits, and agree only on what fits both.
static int64_t checked(Expression *expression, int64_t value) {
  if (value >= INT32_MIN && value <= INT32_MAX) return value;
  expression->in_doubt = true;
  return 0;
}

static int64_t read_binary(Expression *expression, int lowest);

static int64_t read_operand(Expression *expression) {
  if (accept_term(expression, "!")) return !read_operand(expression);
  if (accept_term(expression, "~")) return ~read_operand(expression);
  if (accept_term(expression, "-")) return checked(expression, -read_operand(expression));
  if (accept_term(expression, "+")) return read_operand(expression);
  if (accept_term(expression, "(")) {
    int64_t value = read_binary(expression, 1);
    if (!accept_term(expression, ")")) expression->in_doubt = true;
    return value;
  }
  const char *term = peek(expression);
  char *end = NULL;
  int64_t value = strtoll(term, &end, 0);
  if (end == term || *end) expression->in_doubt = true;
  expression->next++;
  return checked(expression, value);
}

int glsl_precedence(const char *symbol) {
  static const char *const levels[] = {"||",    "^^",        "&&",    "|",   "^",    "&",
                                       "== !=", "< > <= >=", "<< >>", "+ -", "* / %"};
  for (size_t i = 0; i < COUNT_OF(levels); i++)
    if (glsl_listed(levels[i], symbol)) return (int)i + 1;
  return 0;
}

// INT64_MAX where the result is undefined.
static int64_t combine(int64_t left, const char *symbol, int64_t right) {
  bool doubled = symbol[1] == symbol[0], or_equal = symbol[1] == '=' && left == right;
  bool can_shift = left >= 0 && right >= 0 && right < 32;
  switch (symbol[0]) {
  case '|': return doubled ? left || right : left | right;
  case '&': return doubled ? left && right : left & right;
  case '^': return doubled ? INT64_MAX : left ^ right;
  case '=': return left == right;
  case '!': return left != right;
  case '<': return !doubled ? left < right || or_equal : can_shift ? left << right : INT64_MAX;
  case '>': return !doubled ? left > right || or_equal : can_shift ? left >> right : INT64_MAX;
  case '+': return left + right;
  case '-': return left - right;
  case '*': return left * right;
  case '/': return right ? left / right : INT64_MAX;
  default: return right ? left % right : INT64_MAX;
  }
}

static int64_t read_binary(Expression *expression, int lowest) {
  int64_t value = read_operand(expression);
  while (glsl_precedence(peek(expression)) >= lowest) {
    const char *symbol = peek(expression);
    expression->next++;
    int64_t right = read_binary(expression, glsl_precedence(symbol) + 1);
    value = checked(expression, combine(value, symbol, right));
  }
  return value;
}

Truth glsl_evaluate(GlslSource *source, const Token *tokens, size_t count) {
  Tokens expanded = glsl_expand_condition(source, tokens, count);
  Expression expression = {0};
  if (expanded.count && expanded.count <= MAX_TERMS) read_terms(&expression, source, &expanded);
  ARRAY_FREE(expanded);
  int64_t value = read_binary(&expression, 1);
  if (expression.in_doubt || expression.next != expression.count) return TRUTH_UNKNOWN;
  return value ? TRUTH_YES : TRUTH_NO;
}
