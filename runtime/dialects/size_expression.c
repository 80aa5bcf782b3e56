#include "dialects/size_expression.h"

#include "base/memory.h"
#include "base/text.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

typedef struct {
  const char *text, *at;
  int depth;
  SizeVariable variable;
  void *context;
  Error *error;
} Parser;

typedef struct {
  const char *name;
  double (*of_one)(double);
  double (*of_two)(double, double);
} Function;

static const Function FUNCTIONS[] = {
    {"floor", floor, NULL}, {"ceil", ceil, NULL}, {"round", round, NULL}, {"trunc", trunc, NULL},
    {"abs", fabs, NULL},    {"sqrt", sqrt, NULL}, {"exp", exp, NULL},     {"log2", log2, NULL},
    {"min", NULL, fmin},    {"max", NULL, fmax},  {"pow", NULL, pow},     {"mod", NULL, fmod},
};

static bool parse_sum(Parser *parser, double *value);
static bool parse_factor(Parser *parser, double *value);

static char peek(Parser *parser) {
  while (isspace((unsigned char)*parser->at)) parser->at++;
  return *parser->at;
}

static bool accept(Parser *parser, char sign) {
  if (peek(parser) != sign) return false;
  parser->at++;
  return true;
}

static bool expected(Parser *parser, const char *what) {
  if (!peek(parser)) return error_set(parser->error, "expected %s at the end of '%s'", what, parser->text);
  return error_set(parser->error, "expected %s before '%s' in '%s'", what, parser->at, parser->text);
}

static bool expect(Parser *parser, char sign) {
  return accept(parser, sign) || expected(parser, (char[]){'\'', sign, '\'', '\0'});
}

static char *take_name(Parser *parser) {
  const char *start = parser->at;
  parser->at = string_skip_word(start);
  return string_slice(start, parser->at - start);
}

static bool parse_variable(Parser *parser, double *value) {
  char *name = take_name(parser);
  bool known = parser->variable(parser->context, name, value) ||
               error_set(parser->error, "unknown variable '$%s' in '%s'", name, parser->text);
  free(name);
  return known;
}

static const Function *take_function(Parser *parser) {
  char *name = take_name(parser);
  const Function *found = NULL;
  for (size_t i = 0; i < COUNT_OF(FUNCTIONS); i++)
    if (strcmp(FUNCTIONS[i].name, name) == 0) found = &FUNCTIONS[i];
  if (!found) error_set(parser->error, "unknown function '%s' in '%s'", name, parser->text);
  free(name);
  return found;
}

static bool parse_call(Parser *parser, double *value) {
  const Function *function = take_function(parser);
  if (!function || !expect(parser, '(') || !parse_sum(parser, value)) return false;
  double second = 0;
  if (function->of_two && !(expect(parser, ',') && parse_sum(parser, &second))) return false;
  *value = function->of_two ? function->of_two(*value, second) : function->of_one(*value);
  return expect(parser, ')');
}

static bool parse_number(Parser *parser, double *value) {
  char *end;
  *value = strtod(parser->at, &end);
  if (end == parser->at) return expected(parser, "a number");
  parser->at = end;
  return true;
}

static bool parse_operand(Parser *parser, double *value) {
  if (accept(parser, '(')) return parse_sum(parser, value) && expect(parser, ')');
  if (accept(parser, '$')) return parse_variable(parser, value);
  if (accept(parser, '+')) return parse_factor(parser, value);
  if (accept(parser, '-')) {
    if (!parse_factor(parser, value)) return false;
    *value = -*value;
    return true;
  }
  return isalpha((unsigned char)peek(parser)) ? parse_call(parser, value) : parse_number(parser, value);
}

// Every recursion passes through here.
static bool parse_factor(Parser *parser, double *value) {
  if (parser->depth > SIZE_EXPRESSION_MAX_DEPTH)
    return error_set(parser->error, "a size nests deeper than the limit of %d", SIZE_EXPRESSION_MAX_DEPTH);
  parser->depth++;
  bool parsed = parse_operand(parser, value);
  parser->depth--;
  return parsed;
}

static bool parse_product(Parser *parser, double *value) {
  if (!parse_factor(parser, value)) return false;
  for (char sign = peek(parser); sign == '*' || sign == '/' || sign == '%'; sign = peek(parser)) {
    parser->at++;
    double right = 0;
    if (!parse_factor(parser, &right)) return false;
    *value = sign == '*' ? *value * right : sign == '/' ? *value / right : fmod(*value, right);
  }
  return true;
}

static bool parse_sum(Parser *parser, double *value) {
  if (!parse_product(parser, value)) return false;
  for (char sign = peek(parser); sign == '+' || sign == '-'; sign = peek(parser)) {
    parser->at++;
    double right = 0;
    if (!parse_product(parser, &right)) return false;
    *value += sign == '+' ? right : -right;
  }
  return true;
}

bool size_expression_evaluate(const char *text, SizeVariable variable, void *context, double *result,
                              Error *error) {
  if (strnlen(text, SIZE_EXPRESSION_MAX_BYTES + 1) > SIZE_EXPRESSION_MAX_BYTES)
    return error_set(error, "a size is longer than the limit of %d bytes", SIZE_EXPRESSION_MAX_BYTES);
  Parser parser = {.text = text, .at = text, .variable = variable, .context = context, .error = error};
  if (!parse_sum(&parser, result)) return false;
  if (peek(&parser)) return expected(&parser, "an operator");
  return isfinite(*result) || error_set(error, "'%s' is not a finite number", text);
}
