// Writes values in the style of the literals that they replace.
#include "tuning/literal.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <strings.h>

enum { NUMBER_BYTES = 40, DOUBLE_DIGITS = 17 };

static size_t length_of(Span span) { return (size_t)(span.end - span.start); }

static bool holds_any(Span span, const char *characters) {
  for (const char *at = span.start; at < span.end; at++)
    if (strchr(characters, *at)) return true;
  return false;
}

// The fewest digits that read back as the same number, with an exponent only at the extremes.
static void format_number(char text[NUMBER_BYTES], double number) {
  bool is_moderate = number == 0 || (fabs(number) >= 1e-6 && fabs(number) < 1e15);
  for (int digits = 0; digits <= DOUBLE_DIGITS + 6; digits++) {
    snprintf(text, NUMBER_BYTES, is_moderate ? "%.*f" : "%.*g", digits, number == 0 ? 0 : number);
    if (strtod(text, NULL) == number) return;
  }
}

static void add_number(Text *text, double number, Span model, const EffectParameter *parameter) {
  char digits[NUMBER_BYTES];
  format_number(digits, parameter->control == CONTROL_COLOR && fabs(number) >= 0.01
                            ? round(number * 1000) / 1000
                            : number);
  bool is_glsl = parameter->syntax != SYNTAX_LUA && parameter->syntax != SYNTAX_ISF;
  bool is_decimal = !holds_any(model, "xX");
  bool was_float = length_of(model) ? is_decimal && holds_any(model, ".eE") : is_glsl && !parameter->is_whole;
  text_addf(text, "%s%s", digits, was_float && !strpbrk(digits, ".e") ? ".0" : "");
  if (is_glsl && is_decimal && length_of(model) && isalpha((unsigned char)model.end[-1]))
    text_append(text, model.end - 1, 1); // as in 1.5f and 3u
}

static void add_lua_string(Text *text, const char *string, char quote) {
  text_append(text, &quote, 1);
  for (const unsigned char *at = (const unsigned char *)string; *at; at++) {
    if (*at < ' ')
      text_addf(text, "\\%03d", *at);
    else
      text_addf(text, "%s%c", *at == (unsigned char)quote || *at == '\\' ? "\\" : "", *at);
  }
  text_append(text, &quote, 1);
}

static void add_atom(Text *text, double value, Span model, const EffectParameter *parameter) {
  int first = length_of(model) ? (unsigned char)*model.start : 0;
  if (parameter->has_text_items)
    add_lua_string(text, parameter->labels.items[(size_t)value], first == '\'' ? '\'' : '"');
  else if (parameter->control == CONTROL_TOGGLE && (!first || isalpha(first)))
    text_add(text, value != 0 ? "true" : "false");
  else
    add_number(text, value, isalpha(first) ? (Span){0} : model, parameter);
}

static int channels_in(Span atom) {
  size_t digits = length_of(atom) - 1;
  return *atom.start != '#' ? 1 : digits % 3 == 0 ? 3 : 4;
}

static void add_hex(Text *text, const double *channels, Span model) {
  int count = channels_in(model), bytes[4];
  bool is_short = length_of(model) < 6, is_upper = holds_any(model, "ABCDEF");
  for (int i = 0; i < count; i++) {
    bytes[i] = (int)lround(fmin(fmax(channels[i], 0), 1) * 255);
    is_short = is_short && bytes[i] % 17 == 0;
  }
  text_add(text, "#");
  for (int i = 0; i < count; i++)
    text_addf(text, is_upper ? "%0*X" : "%0*x", is_short ? 1 : 2, is_short ? bytes[i] / 17 : bytes[i]);
}

// A number that says the same in other digits, such as 0.50, is left as it is.
static bool already_says(Span atom, double value, const EffectParameter *parameter) {
  char *end;
  return !parameter->has_text_items && strtod(atom.start, &end) == value && end > atom.start;
}

static void replace_atoms(const Literal *literal, const EffectParameter *parameter, const double *value,
                          Replacements *replacements) {
  for (const Span *atom = literal->atoms; atom < literal->atoms + literal->count; atom++) {
    Text text = {0};
    if (*atom->start == '#')
      add_hex(&text, value, *atom);
    else if (!already_says(*atom, *value, parameter))
      add_atom(&text, *value, *atom, parameter);
    if (text.chars) ARRAY_PUSH(*replacements, (Replacement){*atom, text.chars});
    value += channels_in(*atom);
  }
}

static void open_list(Text *text, const Literal *literal, const EffectParameter *parameter, char *closer) {
  size_t word = 0;
  while (word < length_of(literal->whole) && isalnum((unsigned char)literal->whole.start[word])) word++;
  bool is_constructor = word > 3 && isalpha((unsigned char)*literal->whole.start) &&
                        isdigit((unsigned char)literal->whole.start[word - 1]);
  *closer = ')';
  if (is_constructor) {
    text_addf(text, "%.*s%d(", (int)word - 1, literal->whole.start, parameter->count);
  } else if (parameter->syntax == SYNTAX_LUA || parameter->syntax == SYNTAX_ISF) {
    text_add(text, parameter->syntax == SYNTAX_LUA ? "{" : "[");
    *closer = parameter->syntax == SYNTAX_LUA ? '}' : ']';
  } else {
    const char *kind = parameter->control == CONTROL_TOGGLE ? "b" : parameter->is_whole ? "i" : "";
    text_addf(text, "%svec%d(", kind, parameter->count);
  }
}

// For one that is missing, or too short for the value, as vec3(0.5) is for a colour that is not grey.
static void replace_whole(const Literal *literal, const EffectParameter *parameter, const double *value,
                          Replacements *replacements) {
  Text text = {0};
  char closer = 0;
  bool has_model = literal->count && *literal->atoms[0].start != '#';
  if (!literal->count) text_add(&text, literal->before);
  if (parameter->count > 1) open_list(&text, literal, parameter, &closer);
  for (int i = 0; i < parameter->count; i++) {
    if (i > 0) text_add(&text, ", ");
    add_atom(&text, value[i], has_model ? literal->atoms[0] : (Span){0}, parameter);
  }
  if (closer) text_append(&text, &closer, 1);
  if (!literal->count) text_add(&text, literal->after);
  ARRAY_PUSH(*replacements, (Replacement){literal->whole, text.chars});
}

// Hexadecimal digits cannot hold light that is brighter than white.
static bool atoms_can_hold(const Literal *literal, const EffectParameter *parameter, const double *value) {
  int components = 0;
  bool is_uniform = true, is_in_gamut = true, has_hex = false;
  for (int i = 0; i < literal->count; i++) {
    components += channels_in(literal->atoms[i]);
    has_hex |= *literal->atoms[i].start == '#';
  }
  for (int i = 0; i < parameter->count; i++) {
    is_uniform = is_uniform && value[i] == value[0];
    is_in_gamut = is_in_gamut && value[i] >= 0 && value[i] <= 1;
  }
  return (components == parameter->count && (is_in_gamut || !has_hex)) || (components == 1 && is_uniform);
}

void literal_replace(const Literal *literal, const EffectParameter *parameter, const double value[4],
                     Replacements *replacements) {
  if (atoms_can_hold(literal, parameter, value))
    replace_atoms(literal, parameter, value, replacements);
  else
    replace_whole(literal, parameter, value, replacements);
}

bool literal_says(const Literal *literal, const EffectParameter *parameter, const double value[4]) {
  Replacements replacements = {0};
  bool says = true;
  if (literal->count) literal_replace(literal, parameter, value, &replacements);
  ARRAY_EACH (each, replacements) {
    says = says && strlen(each->text) == length_of(each->span) &&
           strncasecmp(each->text, each->span.start, length_of(each->span)) == 0;
    free(each->text);
  }
  ARRAY_FREE(replacements);
  return says;
}

static int compare_places(const void *first, const void *second) {
  const char *a = ((const Replacement *)first)->span.start, *b = ((const Replacement *)second)->span.start;
  return (a > b) - (a < b);
}

void literal_apply(const char *text, size_t size, Replacements *replacements, Text *result) {
  const char *at = text;
  if (replacements->count)
    qsort(replacements->items, replacements->count, sizeof(Replacement), compare_places);
  ARRAY_EACH (replacement, *replacements) {
    if (replacement->span.start < at) continue;
    text_append(result, at, (size_t)(replacement->span.start - at));
    text_add(result, replacement->text);
    at = replacement->span.end;
  }
  text_append(result, at, size - (size_t)(at - text));
}
