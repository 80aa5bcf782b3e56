#include "dialects/annotations.h"

#include "base/log.h"
#include "base/words.h"
#include "dialects/knob_text.h"
#include "glsl/shader_text.h"

#include <ctype.h>
#include <math.h>

enum { MAX_CHECKED = 256, MAX_SEARCHED = 4096 }; // bytes of a comment
enum { MAX_SPACED = 16 };

static bool name_holds_any(const char *name, const char *const *parts) {
  while (*parts && !strcasestr(name, *parts)) parts++;
  return *parts != NULL;
}

static bool is_named_as_color(const EffectParameter *parameter) {
  static const char *const PARTS[] = {"color", "colour", "tint", "rgb", NULL};
  return parameter->count >= 3 && !parameter->is_whole && name_holds_any(parameter->name, PARTS);
}

static bool looks_like_color(const EffectParameter *parameter) {
  static const char *const GEOMETRIC[] = {"pos",    "dir",    "axis", "offset", "origin",
                                          "center", "centre", "size", "scale",  NULL};
  bool in_gamut = parameter->count >= 3 && !parameter->is_whole;
  for (int i = 0; i < parameter->count; i++)
    in_gamut = in_gamut && parameter->defaults[i] >= 0 && parameter->defaults[i] <= 1;
  return is_named_as_color(parameter) || (in_gamut && !name_holds_any(parameter->name, GEOMETRIC));
}

static void set_range(EffectParameter *parameter, double minimum, double maximum) {
  for (int i = 0; i < parameter->count; i++) {
    parameter->minimum[i] = minimum;
    parameter->maximum[i] = maximum;
  }
}

void annotation_guess_control(EffectParameter *parameter) {
  double largest = 0, smallest = 0;
  for (int i = 0; i < parameter->count; i++) {
    largest = fmax(largest, fabs(parameter->defaults[i]));
    smallest = fmin(smallest, parameter->defaults[i]);
  }
  double reach = largest > 0 && largest < 0.01 ? 0.02 : largest < 1 ? 1 : 2 * largest;
  if (parameter->is_whole) reach = fmax(reach, 10);
  parameter->control = looks_like_color(parameter) ? CONTROL_COLOR : CONTROL_SLIDER;
  set_range(parameter, smallest < 0 ? -reach : 0, reach);
}

// 0 for a type that no control suits.
static int components_of(const char *type) {
  static const char *const TYPES[] = {"float", "vec2",  "vec3",  "vec4",  "int",   "ivec2",
                                      "ivec3", "ivec4", "uint",  "uvec2", "uvec3", "uvec4",
                                      "bool",  "bvec2", "bvec3", "bvec4", NULL};
  int position = words_find(TYPES, type);
  return position < 0 ? 0 : position % 4 + 1;
}

static Span comment_of(const GlslUniform *uniform) {
  return (Span){uniform->comment, uniform->comment + strnlen(uniform->comment, MAX_SEARCHED)};
}

bool annotation_describe(const GlslUniform *uniform, EffectParameter *parameter) {
  bool is_shared = uniform->shares_comment && !uniform->owns_comment;
  int count = components_of(uniform->type);
  bool lacks_default = !uniform->default_count && !uniform->has_initialiser && uniform->has_range;
  if (!count || uniform->is_array || !*uniform->file || (uniform->default_count != count && !lacks_default))
    return false;
  *parameter = (EffectParameter){
      .name = (char *)uniform->name,
      .count = count,
      .is_whole = strchr("iu", *uniform->type),
      .is_unsigned = *uniform->type == 'u',
      .file = (char *)uniform->file,
      .line = uniform->line,
      .syntax = uniform->has_initialiser && !uniform->comment_has_default ? SYNTAX_INITIALISER
                : uniform->shares_comment                                 ? SYNTAX_SHARED_COMMENT
                                                                          : SYNTAX_COMMENT,
      .lacks_default = lacks_default,
      .shares_comment = is_shared && (uniform->comment_has_default || uniform->has_range),
      .has_guessed_range = !uniform->has_range};
  if (!is_shared) knobs_find(comment_of(uniform), parameter->knobs);
  memcpy(parameter->defaults, uniform->defaults, sizeof parameter->defaults);
  annotation_guess_control(parameter);
  if (uniform->has_range) {
    parameter->control =
        is_named_as_color(parameter) && uniform->maximum == 1 ? CONTROL_COLOR : CONTROL_SLIDER;
    set_range(parameter, uniform->minimum, uniform->maximum);
  }
  if (count >= 3 && strstr(uniform->comment, "= #")) parameter->control = CONTROL_COLOR;
  if (*uniform->type == 'b') parameter->control = CONTROL_TOGGLE;
  return true;
}

// The text after the `=` with which a comment begins, or NULL. A rule or an arrow is no default.
static const char *stated_default(const char *comment) {
  const char *at = comment;
  while (at - comment < MAX_CHECKED && *at && (strchr("/*! \t", *at) || (unsigned char)*at > 0x7F)) at++;
  return *at == '=' && at[1] != '=' && at[1] != '>' ? at + 1 : NULL;
}

// As in 0,5 and 1 000, of which only the first digit has been read.
static bool number_goes_on(const char *end) {
  if (!isdigit((unsigned char)end[-1])) return false;
  if (*end == ',') return isdigit((unsigned char)end[1]);
  return *end && strchr(" '_", *end) && strspn(end + 1, "0123456789") == 3;
}

// Counts the numbers that start here, each after spaces or a semicolon, and finds their end.
static int count_spaced_numbers(const char *at, const char **end) {
  int count = 0;
  for (*end = at; count < MAX_SPACED; count++, *end = at) {
    at = shader_text_skip_blanks(at);
    if (*at == ';') at = shader_text_skip_blanks(at + 1);
    const char *digits = at + (*at == '-' || *at == '+');
    if (at == *end || !isdigit((unsigned char)digits[*digits == '.'])) break;
    at = digits + strspn(digits, "0123456789.,");
    at += *at == 'f';
    if (isalpha((unsigned char)*at)) break;
  }
  return count;
}

// Where the numbers of a vector or a list end, if spaces or semicolons part them; otherwise NULL. A number
// after a whole default is prose, as in `= 1, 0; 0 is off`.
static const char *end_of_spaced_numbers(const GlslUniform *uniform, const char *value, int wanted) {
  const char *first = shader_text_skip_blanks(value), *end;
  bool is_read = uniform->comment_has_default;
  size_t name = is_read ? 0 : strspn(first, "biuvecmatx234");
  if (!is_read && (first[name] == '(' || first[name] == '['))
    first = shader_text_skip_blanks(first + name + 1);
  const char *after = first + strspn(first, "+-0123456789.,f");
  int more = after > first && wanted != 1 ? count_spaced_numbers(after, &end) : 0;
  if (!more) return NULL;
  if (!is_read) return end;
  if (after != uniform->after_default) return NULL;
  int commas = 0;
  for (const char *at = first; at < after; at++) commas += *at == ',';
  bool is_prose = more == 1 && wanted != 2 && isalpha((unsigned char)*shader_text_skip_blanks(end));
  return commas > 1 || is_prose ? NULL : end;
}

// For a vec2, `0,5` is two numbers, unless its range rules that out and allows 0.5.
static bool range_shows_decimal_comma(const GlslUniform *uniform, const char *value, int wanted) {
  if (wanted != 2 || !uniform->comment_has_default || !uniform->has_range) return false;
  const char *first = shader_text_skip_blanks(value);
  size_t length = strspn(first, "+-0123456789,");
  return first + length == uniform->after_default && shader_text_find_decimal_comma(first, length) &&
         uniform->defaults[1] > uniform->maximum && uniform->defaults[0] < uniform->maximum;
}

static bool check_separators(const GlslUniform *uniform, const char *value, int wanted, Error *error) {
  const char *end = end_of_spaced_numbers(uniform, value, wanted);
  if (!end) return true;
  error_at(error, uniform->file, uniform->line,
           "the default of '%s' has spaces or semicolons between its numbers: part them with commas, as in "
           "1.0, 0.5",
           uniform->name);
  return shader_text_blame(value, (size_t)(end - value), error);
}

static bool check_default(const GlslUniform *uniform, Error *error) {
  const char *comment = uniform->comment, *value = stated_default(comment), *rest = uniform->after_default;
  if (!value) return true;
  int wanted = uniform->is_array ? 0 : components_of(uniform->type);
  if (!check_separators(uniform, value, wanted, error)) return false;
  bool is_read = uniform->comment_has_default,
       miscounted = is_read && wanted && uniform->default_count != wanted;
  if (is_read && !miscounted && !number_goes_on(rest) && !range_shows_decimal_comma(uniform, value, wanted))
    return true;
  const char *end = is_read ? rest + strnlen(rest, 2) : value + strnlen(value, MAX_CHECKED);
  const char *range = is_read ? NULL : memchr(value, '[', (size_t)(end - value));
  size_t length = (size_t)((range ? range : end) - comment);
  error_at(error, uniform->file, uniform->line, "the default of '%s' cannot be read", uniform->name);
  if (miscounted)
    error_at(error, uniform->file, uniform->line, "the default of '%s' has %d numbers, but a %s takes %d",
             uniform->name, uniform->default_count, uniform->type, wanted);
  size_t digit = 0;
  while (digit < length && !isdigit((unsigned char)comment[digit])) digit++;
  if ((digit < length && shader_text_find_lookalike(comment, length)) ||
      (is_read && shader_text_find_decimal_comma(comment, length)))
    return shader_text_blame(comment, length, error);
  if (is_read && !miscounted)
    return error_at(error, uniform->file, uniform->line, "%s; write its digits with nothing between them",
                    error->message);
  if (miscounted)
    log_warning(uniform->file, uniform->line, "%s", error->message);
  else if (!uniform->has_initialiser)
    log_warning(uniform->file, uniform->line, "the default of '%s' is not a literal, so it starts at 0",
                uniform->name);
  return true;
}

// Prose has brackets too, so one counts as a range only if it holds numbers, and follows a default or leads.
static void check_range(const GlslUniform *uniform) {
  const char *rest = uniform->after_default, *open = memchr(rest, '[', strnlen(rest, MAX_CHECKED));
  if (uniform->has_range || !open || !components_of(uniform->type)) return;
  size_t length = strnlen(open, MAX_CHECKED);
  const char *close = memchr(open, ']', length);
  if (close) length = (size_t)(close - open);
  bool has_digit = false, has_separator = false;
  for (const char *at = open; at < open + length; at++) {
    if (isalpha((unsigned char)*at)) return;
    has_digit |= isdigit((unsigned char)*at) != 0;
    has_separator |= *at == ',' || *at == ';';
  }
  if (!has_digit ||
      !(uniform->comment_has_default || (has_separator && shader_text_skip_blanks(rest) == open)))
    return;
  Error note;
  error_set(&note, "the range of '%s' is ignored, since it is not of the form [LOW, HIGH]", uniform->name);
  shader_text_blame(open, length, &note);
  log_warning(uniform->file, uniform->line, "%s", note.message);
}

static void check_knobs(const GlslUniform *uniform) {
  const char *word = strcasestr(uniform->comment, "midi ");
  if (!word || !isdigit((unsigned char)word[strlen("midi ")])) return;
  Span found = knobs_find(comment_of(uniform), (Knob[4]){0});
  if (found.start == found.end || string_starts_with(found.end, " ch "))
    log_warning(
        uniform->file, uniform->line,
        "write the knob of '%s' as `midi 0` to `midi 127`, with `channel 1` to `channel 16` if need be",
        uniform->name);
}

bool annotation_check(const GlslUniform *uniform, Error *error) {
  if (!*uniform->file || strstr(uniform->type, "sampler")) return true;
  check_range(uniform);
  check_knobs(uniform);
  return check_default(uniform, error);
}
