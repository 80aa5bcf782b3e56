// Works out the constant expressions that the initialisers of uniforms usually are.
#include "glsl/es/private.h"

#include <math.h>

enum { MAX_NUMBERS = 1 << 16 };

static double *make_room(Translator *translator, Expression *result, int count) {
  ARRAY_PUSH(translator->numbers, memory_new((size_t)count, sizeof(double)));
  result->count = count;
  result->numbers = ARRAY_LAST(translator->numbers);
  return ARRAY_LAST(translator->numbers);
}

// A scalar stands for a vector of itself.
static double number_of(const Expression *value, int index) { return value->numbers[index % value->count]; }

static double as_base(double number, Base base) {
  const double range = 4294967296.0;
  if (base != BASE_INT && base != BASE_UINT) return base == BASE_BOOL ? number != 0 : number;
  double wrapped = trunc(number) - range * floor(trunc(number) / range);
  return base == BASE_INT && wrapped >= range / 2 ? wrapped - range : wrapped;
}

void es_fold_literal(Translator *translator, Expression *result, const char *text) {
  *make_room(translator, result, 1) = result->type.base == BASE_BOOL ? *text == 't'
                                      : result->type.base == BASE_FLOAT
                                          ? strtod(text, NULL)
                                          : as_base((double)strtoull(text, NULL, 0), result->type.base);
}

void es_fold_unary(Translator *translator, Expression *result, char symbol) {
  Expression operand = *result;
  result->numbers = NULL;
  if (!operand.numbers || symbol == '~' || (symbol == '-' && operand.type.base == BASE_UINT)) return;
  double *numbers = make_room(translator, result, operand.count);
  for (int i = 0; i < operand.count; i++)
    numbers[i] = symbol == '!' ? operand.numbers[i] == 0 : operand.numbers[i] * (symbol == '-' ? -1 : 1);
}

void es_fold_binary(Translator *translator, Expression *result, const Expression *left, const char *symbol,
                    const Expression *right) {
  if (!left->numbers || !right->numbers || !es_is_number(result->type) || !glsl_listed("+ - * /", symbol))
    return;
  bool has_matrix = left->type.columns > 1 || right->type.columns > 1;
  if (*symbol == '*' && has_matrix && left->count > 1 && right->count > 1) return;
  double *numbers = make_room(translator, result, result->type.rows * result->type.columns);
  for (int i = 0; i < result->count; i++) {
    double a = number_of(left, i), b = number_of(right, i);
    numbers[i] = as_base(*symbol == '+'   ? a + b
                         : *symbol == '-' ? a - b
                         : *symbol == '*' ? a * b
                                          : a / b,
                         result->type.base);
  }
}

static int count_known(const Expressions *parts) {
  int count = 0;
  ARRAY_EACH (part, *parts) {
    if (!part->numbers || count > MAX_NUMBERS) return 0;
    count += part->count;
  }
  return count;
}

void es_fold_constructor(Translator *translator, Expression *result, const Expressions *parts) {
  Type type = result->type;
  int given = count_known(parts),
      wanted = type.length || type.base == BASE_STRUCT ? given : type.rows * type.columns;
  if (!given || !wanted || (given < wanted && given > 1)) return;
  if (type.columns > 1 && !type.length && parts->items[0].type.columns > 1) return;
  double *numbers = make_room(translator, result, wanted);
  int filled = 0;
  ARRAY_EACH (part, *parts)
    for (int i = 0; i < part->count && filled < wanted; i++)
      numbers[filled++] = as_base(part->numbers[i], type.base);
  for (; filled < wanted; filled++)
    numbers[filled] = type.columns == 1 || filled / type.rows == filled % type.rows ? numbers[0] : 0;
}

void es_fold_part(Translator *translator, Expression *result, const Expression *whole, const char *letters) {
  static const char ALL[] = "xyzwrgbastpq";
  result->numbers = NULL;
  if (!whole->numbers || !es_is_number(whole->type) || letters[strspn(letters, ALL)]) return;
  double *numbers = make_room(translator, result, (int)strlen(letters));
  for (int i = 0; i < result->count; i++)
    numbers[i] = number_of(whole, (int)(strchr(ALL, letters[i]) - ALL) % 4);
}

static double radians(double degrees) { return degrees * M_PI / 180; }
static double fract(double x) { return x - floor(x); }
static double modulo(double x, double y) { return x - y * floor(x / y); }

// NaN for a function that it does not know.
static double apply(const char *name, size_t count, const double x[3]) {
  static const struct {
    const char *name;
    double (*of_one)(double), (*of_two)(double, double);
  } FUNCTIONS[] = {
      {"radians", radians, NULL}, {"sqrt", sqrt, NULL},   {"sin", sin, NULL},   {"cos", cos, NULL},
      {"tan", tan, NULL},         {"asin", asin, NULL},   {"acos", acos, NULL}, {"atan", atan, atan2},
      {"exp", exp, NULL},         {"log", log, NULL},     {"exp2", exp2, NULL}, {"log2", log2, NULL},
      {"abs", fabs, NULL},        {"floor", floor, NULL}, {"ceil", ceil, NULL}, {"fract", fract, NULL},
      {"pow", NULL, pow},         {"min", NULL, fmin},    {"max", NULL, fmax},  {"mod", NULL, modulo}};
  if (strcmp(name, "mix") == 0) return x[0] + (x[1] - x[0]) * x[2];
  if (strcmp(name, "clamp") == 0) return fmin(fmax(x[0], x[1]), x[2]);
  for (size_t i = 0; i < COUNT_OF(FUNCTIONS); i++)
    if (strcmp(name, FUNCTIONS[i].name) == 0)
      return count == 1 && FUNCTIONS[i].of_one ? FUNCTIONS[i].of_one(x[0])
             : FUNCTIONS[i].of_two             ? FUNCTIONS[i].of_two(x[0], x[1])
                                               : NAN;
  return NAN;
}

void es_fold_call(Translator *translator, Expression *result, const char *name,
                  const Expressions *arguments) {
  if (arguments->count > 3 || !count_known(arguments) || !es_is_number(result->type)) return;
  double length = 0, *numbers = make_room(translator, result, result->type.rows * result->type.columns);
  for (int k = 0; k < arguments->items->count; k++) length = hypot(length, arguments->items->numbers[k]);
  for (int k = 0; k < result->count; k++) {
    double x[3] = {0};
    for (size_t i = 0; i < arguments->count; i++) x[i] = number_of(arguments->items + i, k);
    numbers[k] = strcmp(name, "normalize") == 0 ? x[0] / length
                 : strcmp(name, "length") == 0  ? length
                                                : apply(name, arguments->count, x);
    if (isnan(numbers[k])) result->numbers = NULL;
  }
}

// Takes its numbers off the front of `rest`.
static void keep(Translator *translator, const char *name, Type type, Expression *rest) {
  if (type.base == BASE_STRUCT && type.length) {
    for (int i = 0; i < type.length && rest->count > 0; i++)
      keep(translator, es_format(translator, "%s[%d]", name, i), es_part_of(translator, type, 0), rest);
  } else if (type.base == BASE_STRUCT) {
    ARRAY_EACH (member, translator->structures.items[type.structure].members)
      if (rest->count > 0)
        keep(translator, es_format(translator, "%s.%s", name, member->name->text), member->type, rest);
  } else {
    int count =
        (int)fmin((double)type.rows * type.columns * (type.length > 0 ? type.length : 1), rest->count);
    ARRAY_PUSH(translator->result.initial_values,
               (GlslInitialValue){string_copy(name),
                                  memory_copy(rest->numbers, (size_t)count * sizeof(double)), count});
    rest->numbers += count;
    rest->count -= count;
  }
}

void es_keep_initial_value(Translator *translator, const char *name, const Expression *value) {
  Expression rest = *value;
  if (value->numbers)
    keep(translator, name, value->type, &rest);
  else
    es_refuse(translator, value->first, "initialisers for uniforms, and this one is too involved to convert",
              "write its value as plain numbers");
}
