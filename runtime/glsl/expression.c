// Evaluates the condition of an #if. Whatever is in doubt, mistakes included, is left to the driver.
#include "glsl/private.h"

enum { MAX_STEPS = 512 };

typedef struct {
  const GlslSource *source;
  const char *terms[MAX_STEPS]; // with macros expanded
  size_t count, next, steps;
  bool in_doubt;
} Expression;

static void add_term(Expression *expression, const char *term) {
  if (expression->count < MAX_STEPS)
    expression->terms[expression->count++] = term;
  else
    expression->in_doubt = true;
}

// Takes the tokens after `defined`, and returns how many belong to it.
static size_t expand_defined(Expression *expression, const Token *tokens, size_t count) {
  bool bracketed = count >= 3 && token_is(tokens, "(") && token_is(tokens + 2, ")");
  bool named = count && token_is_identifier(tokens + bracketed);
  Truth truth = named ? glsl_is_defined(expression->source, tokens[bracketed].word) : TRUTH_UNKNOWN;
  if (truth == TRUTH_UNKNOWN) expression->in_doubt = true;
  add_term(expression, truth == TRUTH_YES ? "1" : "0");
  return bracketed ? 3 : 1;
}

// The use of a macro with parameters whose body is being expanded. Both lists start at their opening bracket.
typedef struct Call {
  const Token *parameters, *parameters_end, *arguments, *arguments_end;
  const struct Call *outer; // in which the arguments were written
} Call;

// The comma or the closing bracket that ends the item which follows `start`, or `end`.
static const Token *item_end(const Token *start, const Token *end) {
  for (int open = 0; ++start < end;) {
    open += token_is(start, "(") - token_is(start, ")");
    if (open < 0 || (open == 0 && token_is(start, ","))) break;
  }
  return start;
}

// Counts the items on the way.
static const Token *list_end(const Token *start, const Token *end, int *items) {
  do start = item_end(start, end), ++*items;
  while (start < end && token_is(start, ","));
  return start;
}

static void expand(Expression *expression, const Token *token, const Token *end, const Call *call);

// Returns whether the word is one of the parameters.
static bool expand_parameter(Expression *expression, const Word *word, const Call *call) {
  const Token *name = call->parameters, *argument = call->arguments;
  for (; name < call->parameters_end; name = item_end(name, call->parameters_end)) {
    const Token *next = item_end(argument, call->arguments_end);
    if (name[1].word == word) return expand(expression, argument + 1, next, call->outer), true;
    argument = next;
  }
  return false;
}

// Returns the last token of the macro's use.
static const Token *expand_macro(Expression *expression, const Token *name, const Token *end,
                                 const Call *outer) {
  const Macro *macro = &name->word->macro;
  const Token *tokens = expression->source->tokens.items, *body = tokens + macro->body,
              *body_end = tokens + macro->body_end;
  if (!macro->has_parameters) return expand(expression, body, body_end, NULL), name;
  if (name + 1 == end || !token_is(name + 1, "(")) return expression->in_doubt = true, name;
  int wanted = 0, given = 0;
  Call call = {body, list_end(body, body_end, &wanted), name + 1, list_end(name + 1, end, &given), outer};
  if (wanted != given || call.parameters_end == body_end || call.arguments_end == end)
    return expression->in_doubt = true, name;
  expand(expression, call.parameters_end + 1, body_end, &call);
  return call.arguments_end;
}

static void expand(Expression *expression, const Token *token, const Token *end, const Call *call) {
  for (; token < end && !expression->in_doubt; token++) {
    const Word *word = token->word;
    Truth defined = glsl_is_defined(expression->source, word);
    expression->in_doubt = ++expression->steps > MAX_STEPS;
    if (expression->in_doubt ||
        (call && token_is_identifier(token) && expand_parameter(expression, word, call)))
      continue;
    if (defined == TRUTH_UNKNOWN || (call && token_is(token, "defined")))
      expression->in_doubt = true;
    else if (token_is(token, "defined"))
      token += expand_defined(expression, token + 1, (size_t)(end - token) - 1);
    else if (defined == TRUTH_YES)
      token = expand_macro(expression, token, end, call);
    else
      add_term(expression, word->role == ROLE_OTHER ? word->text : "0");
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

Truth glsl_evaluate(const GlslSource *source, const Token *tokens, size_t count) {
  Expression expression = {.source = source};
  expand(&expression, tokens, tokens + count, NULL);
  int64_t value = read_binary(&expression, 1);
  if (expression.in_doubt || expression.next != expression.count) return TRUTH_UNKNOWN;
  return value ? TRUTH_YES : TRUTH_NO;
}
