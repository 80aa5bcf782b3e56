// Finds a default in a uniform's comment or initialiser, an #iUniform line or an ISF header.
#include "tuning/literal.h"

#include "base/path.h"
#include "base/text.h"
#include "dialects/knob_text.h"
#include "dialects/scan.h"
#include "glsl/default.h"
#include "glsl/shader_text.h"

#include <ctype.h>
#include <strings.h>

static bool starts_comment(const char *at) { return at[0] == '/' && (at[1] == '/' || at[1] == '*'); }

// Where the name ends on this line, outside comments and as the thing declared; NULL if it is not there.
static const char *find_name(const char *at, const char *name) {
  while (*(at = dialect_skip_comments(at)) && *at != '\r' && *at != '\n') {
    const char *end = string_skip_word(at);
    if ((size_t)(end - at) == strlen(name) && memcmp(at, name, strlen(name)) == 0) return end;
    at = end > at ? end : at + 1;
  }
  return NULL;
}

// The text of the first comment in the declaration, or after it on its last line.
static const char *find_comment(const char *at) {
  for (bool ended = false; *at && !(ended && (*at == '\r' || *at == '\n')); ended |= *at++ == ';')
    if (starts_comment(at)) return at + 2;
  return NULL;
}

static bool read_after_name(const char *at, const EffectParameter *parameter, Literal *literal) {
  bool is_comment = parameter->syntax == SYNTAX_COMMENT;
  if (is_comment && !(at = find_comment(at))) return false;
  if (*shader_text_skip_blanks(at) != '=' && parameter->lacks_default) {
    *literal = (Literal){.whole = {at, at}, .before = " = ", .after = is_comment && *at != ' ' ? " " : ""};
    return true;
  }
  GlslDefault found;
  if (!glsl_read_default(at, parameter->count == 1, &found)) return false;
  *literal = found.literal;
  // What the shader was built with is the proof that this is the place.
  for (int i = 0; i < parameter->count; i++)
    if (i < found.count && found.values[i] != parameter->defaults[i]) return false;
  return true;
}

static bool find_in_glsl(const char *line, const EffectParameter *parameter, Literal *literal) {
  while ((line = find_name(line, parameter->name)))
    if (read_after_name(line, parameter, literal)) return true;
  return false;
}

// A string with its quotes, a bare word or number, or one sign. It is empty at the end.
static Span json_token(const char *at) {
  while (isspace((unsigned char)*(at = shader_text_skip_blanks(at))) || starts_comment(at))
    at = *at == '/' ? dialect_skip_comments(at) : at + 1;
  const char *end = at + (*at != '\0');
  if (*at == '"' || *at == '\'') {
    while (*end && *end != *at) end += 1 + (*end == '\\' && end[1]);
    return (Span){at, end + (*end != '\0')};
  }
  if (*at && !strchr("{}[]:,", *at))
    while (!strchr("{}[]:,/\"' \t\r\n", *end) && !shader_text_odd_space(end)) end++;
  return (Span){at, end};
}

static bool is_quoted(Span token) {
  return (*token.start == '"' || *token.start == '\'') && token.end - token.start > 2;
}

static bool is_string(Span token, const char *text, int (*compare)(const char *, const char *, size_t)) {
  return is_quoted(token) && (size_t)(token.end - token.start) == strlen(text) + 2 &&
         compare(token.start + 1, text, strlen(text)) == 0;
}

// The whole value that starts with this token.
static Span json_value(Span token) {
  const char *start = token.start;
  for (int depth = 0; *token.start; token = json_token(token.end)) {
    depth += (*token.start == '{' || *token.start == '[') - (*token.start == '}' || *token.start == ']');
    if (depth <= 0) break;
  }
  return (Span){start, token.end};
}

// Steps to the next item of a list, or the next key or value of an object. It starts from the bracket.
static bool json_next(Span *item) {
  Span token = json_token(item->end);
  if (*token.start == ',' || *token.start == ':') token = json_token(token.end);
  *item = json_value(token);
  return *token.start && *token.start != '}' && *token.start != ']';
}

static Span json_member(Span object, const char *key) {
  for (Span item = {object.start, object.start + 1}; *object.start == '{' && json_next(&item);) {
    bool matches = is_string(item, key, strncasecmp);
    if (!json_next(&item)) break;
    if (matches) return item;
  }
  return (Span){"", ""};
}

static bool add_json_atom(Literal *literal, Span atom) {
  if (is_quoted(atom)) atom = (Span){atom.start + 1, atom.end - 1};
  if (literal->count == LITERAL_MAX_ATOMS || strchr("{[#\"'", *atom.start)) return false;
  literal->atoms[literal->count++] = atom;
  return true;
}

static bool read_isf_default(Span input, Literal *literal) {
  Span value = json_member(input, "DEFAULT"), type = json_member(input, "TYPE");
  if (!*value.start) {
    *literal = (Literal){.whole = {type.end, type.end}, .before = ", \"DEFAULT\": ", .after = ""};
    return *type.start;
  }
  *literal = (Literal){.whole = value, .before = "", .after = ""};
  if (*value.start != '[') return add_json_atom(literal, value);
  for (Span item = {value.start, value.start + 1}; json_next(&item);)
    if (!add_json_atom(literal, item)) return false;
  return true;
}

// In a Lua file, code may come before the header on its line.
static Span find_isf_input(const char *line, const char *name) {
  const char *comment = memmem(line, strcspn(line, "\r\n"), "/*", 2),
             *root = strchr(comment ? comment : line, '{');
  Span inputs = root ? json_member((Span){root, root}, "INPUTS") : (Span){"", ""};
  for (Span input = {inputs.start, inputs.start + 1}; *inputs.start == '[' && json_next(&input);)
    if (is_string(json_member(input, "NAME"), name, strncmp)) return input;
  return (Span){"", ""};
}

static bool refuse_shared_comment(Error *error) {
  return error_set(error, "another uniform shares its comment; give it a declaration of its own");
}

bool literal_find_in_shader(const char *text, const EffectParameter *parameter, Literal *literal,
                            Error *error) {
  if (parameter->syntax == SYNTAX_SHARED_COMMENT) return refuse_shared_comment(error);
  const char *line = string_find_line(text, parameter->line);
  return (parameter->syntax == SYNTAX_ISF ? read_isf_default(find_isf_input(line, parameter->name), literal)
                                          : find_in_glsl(line, parameter, literal)) ||
         error_set(error, "its default is not a literal in the file");
}

static Replacement bind_in_isf(const char *line, const char *name, const char *list) {
  Span input = find_isf_input(line, name), value = json_member(input, "MIDI"),
       type = json_member(input, "TYPE");
  if (*value.start) return (Replacement){value, string_format("\"%s\"", *list ? list : "none")};
  if (!*type.start) return (Replacement){0};
  return (Replacement){{type.end, type.end}, string_format(", \"MIDI\": \"%s\"", list)};
}

static const char *trim_end(const char *start, const char *end) {
  while (end > start && (end[-1] == ' ' || end[-1] == '\t')) end--;
  return end;
}

// In a Lua file, the string that holds the shader may end first.
static const char *end_of_line(const char *at, const EffectParameter *parameter) {
  bool is_in_lua = path_has_extension(parameter->file, "lua");
  while (*at && !strchr(is_in_lua ? "\r\n\"'\\" : "\r\n", *at) &&
         !(is_in_lua && at[0] == ']' && (at[1] == ']' || at[1] == '=')))
    at++;
  return at;
}

// A comment that held only the knobs goes with them.
static Replacement bind_in_comment(const char *line, const char *opener, const EffectParameter *parameter,
                                   const char *words) {
  const char *closer = opener[1] == '*' ? strstr(opener + 2, "*/") : NULL;
  Span inside = {opener + 2, trim_end(opener + 2, closer ? closer : end_of_line(opener, parameter))};
  Span place = knobs_find(inside, (Knob[4]){0});
  place.start = trim_end(inside.start, place.start);
  if (!*words && place.start == inside.start && place.end == inside.end)
    place = (Span){trim_end(line, opener), closer ? closer + 2 : inside.end};
  return (Replacement){place, string_copy(words)};
}

// Where the code of the declarator ends, before its comma or semicolon and any comment.
static const char *end_of_declarator(const char *after_name, const char *limit) {
  const char *end = after_name;
  int depth = 0;
  for (const char *at = after_name;
       *(at = dialect_skip_comments(at)) && (limit ? at < limit : depth > 0 || !strchr(",;", *at)); at++) {
    depth += (*at == '(') - (*at == ')');
    if (!isspace((unsigned char)*at)) end = at + 1;
  }
  return end;
}

// A comment after the semicolon belongs to every name in the declaration.
static Replacement bind_in_glsl(const char *line, const EffectParameter *parameter, const char *words) {
  const char *after_name = find_name(line, parameter->name), *start = after_name;
  if (!after_name) return (Replacement){0};
  while (start > line && !strchr(",;", start[-1])) start--;
  const char *directive = memmem(line, (size_t)(after_name - line), "#iUniform", strlen("#iUniform"));
  const char *end = end_of_declarator(after_name, directive ? end_of_line(after_name, parameter) : NULL),
             *sign = shader_text_skip_blanks(end);
  bool is_alone = *sign == ';' && memmem(start, (size_t)(after_name - start), "uniform", strlen("uniform"));
  const char *next = *sign == ',' || is_alone || (*sign == ';' && parameter->syntax == SYNTAX_COMMENT)
                         ? shader_text_skip_blanks(sign + 1)
                         : sign;
  if (starts_comment(next)) return bind_in_comment(line, next, parameter, words);
  bool ends_line = strchr("\r\n", *next) && (is_alone || directive);
  if (ends_line && is_alone) end = sign + 1;
  return (Replacement){{end, end}, string_format(ends_line ? " //%s" : " /*%s */", words)};
}

// A guessed range follows the default, so it is written down: else each save would change what the knob does.
static char *comment_words(const EffectParameter *parameter, const char *list) {
  if (!*list) return string_copy("");
  if (!parameter->has_guessed_range || parameter->control != CONTROL_SLIDER)
    return string_format(" midi %s", list);
  return string_format(" [%.9g, %.9g] midi %s", parameter->minimum[0], parameter->maximum[0], list);
}

bool literal_bind_in_shader(const char *text, const EffectParameter *parameter, const Knob knobs[4],
                            Replacements *replacements, Error *error) {
  if (parameter->shares_comment) return refuse_shared_comment(error);
  Text list = {0};
  text_add(&list, "");
  knobs_print(&list, knobs);
  const char *line = string_find_line(text, parameter->line);
  char *words = comment_words(parameter, list.chars);
  Replacement replacement = parameter->syntax == SYNTAX_ISF ? bind_in_isf(line, parameter->name, list.chars)
                                                            : bind_in_glsl(line, parameter, words);
  free(words);
  free(list.chars);
  if (replacement.text) ARRAY_PUSH(*replacements, replacement);
  return replacement.text || error_set(error, "its declaration is not written out in the file");
}
