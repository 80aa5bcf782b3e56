#include "dialects/rule.h"

#include "base/embedded.h"
#include "base/text.h"
#include "base/words.h"

#include <ctype.h>

enum { MAX_HIDDEN = 256 };

static const char LIBRARY[] = "shaders/include/";
static const char COVERING_TRIANGLE[] =
    "void main() { gl_Position = vec4(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 : -1, 0, 1); }\n";

// The text twice over, each with the other's part blanked out, so that both keep its lines and columns.
typedef struct {
  const char *text;
  char *globals, *statements;
  ARRAY(char *) names; // that the globals may declare
} Parts;

static const char *skip_blanks(const char *at) {
  for (at = dialect_skip_comments(at); isspace((unsigned char)*at);) at = dialect_skip_comments(at + 1);
  return at;
}

static bool is_word(const char *at, const char *const *words) {
  char *word = string_slice(at, (size_t)(string_skip_word(at) - at));
  bool found = words_find(words, word) >= 0;
  free(word);
  return found;
}

static bool starts_global(const char *at) {
  if (is_word(at, (const char *[]){"uniform", "const", "struct", "layout", "precision", NULL})) return true;
  const char *name = skip_blanks(string_skip_word(at));
  return character_is_in_word(*at) && character_is_in_word(*name) &&
         *skip_blanks(string_skip_word(name)) == '(' &&
         !is_word(at, (const char *[]){"else", "return", "do", "case", NULL});
}

static void blank(const Parts *parts, char *copy, const char *from, const char *to) {
  for (; from < to; from++)
    if (*from != '\n' && *from != '\r') copy[from - parts->text] = ' ';
}

// Macros and conditions serve both parts.
static const char *take_directive(const Parts *parts, const char *at) {
  const char *end = at + strcspn(at, "\r\n");
  while (*end && (end[-1] == '\\' || (*end == '\n' && end[-1] == '\r' && end[-2] == '\\')))
    end += 1 + strcspn(end + 1, "\r\n");
  if (is_word(at + 1 + strspn(at + 1, " \t"),
              (const char *[]){"include", "pragma", "extension", "version", NULL}))
    blank(parts, parts->statements, at, end);
  return end;
}

static void note_name(Parts *parts, const char *start, const char *end) {
  if (parts->names.count < MAX_HIDDEN) ARRAY_PUSH(parts->names, string_slice(start, (size_t)(end - start)));
}

// Takes one declaration, function or statement, and returns its end.
static const char *take_item(Parts *parts, const char *at) {
  bool is_global = starts_global(at), follows_word = false;
  bool ends_at_brace = !is_word(at, (const char *[]){"uniform", "struct", "const", "layout", NULL});
  for (int depth = 0; *(at = skip_blanks(at));) {
    if (*at == '#') {
      at = take_directive(parts, at);
      continue;
    }
    const char *end = character_is_in_word(*at) ? string_skip_word(at) : at + 1;
    if (is_global && depth == 0 && follows_word && character_is_in_word(*at)) note_name(parts, at, end);
    follows_word = character_is_in_word(*at) || *at == ',';
    blank(parts, is_global ? parts->statements : parts->globals, at, end);
    depth += (*at == '{' || *at == '(') - (depth > 0 && (*at == '}' || *at == ')'));
    if (depth == 0 && (*at == ';' || (*at == '}' && ends_at_brace))) return end;
    at = end;
  }
  return at;
}

static Parts split(const char *text) {
  Parts parts = {text, string_copy(text), string_copy(text), {0}};
  for (const char *at = text; *(at = skip_blanks(at));)
    at = *at == '#' ? take_directive(&parts, at) : take_item(&parts, at);
  return parts;
}

// An included file of the user's may use any name.
static bool may_use(const Parts *parts, const char *name) {
  for (const char *at = parts->globals; (at = strstr(at, "#include")); at++)
    if (!string_starts_with(at + strlen("#include") + strspn(at + strlen("#include"), " \t\"<"), "luster/"))
      return true;
  return dialect_mentions(parts->text, name);
}

// One that the rule does not use is left out, so that giving it a value is reported as for any shader.
static void declare_missing(Parts *parts, const char *declarations, Text *added) {
  for (const char *line = declarations, *end; line && (end = strchr(line, '\n')); line = end + 1) {
    const char *start = strchr(line, ' ') + 1;
    char *name = string_slice(start, (size_t)(string_skip_word(start) - start));
    if (may_use(parts, name) && !dialect_declares_uniform(parts->globals, name)) {
      text_addf(added, "uniform %.*s;\n", (int)(end - line), line);
      note_name(parts, start, start + strlen(name));
    }
    free(name);
  }
}

// A rule has no surface.
static bool is_in_library(const EmbeddedFile *file) {
  return string_starts_with(file->name, LIBRARY) && !strstr(file->name, "/material.glsl");
}

static bool is_provided(const char *name) {
  static const char *const OWN[] = {"color", "data",  "size", "age",      "life", "seed",
                                    "id",    "count", "dt",   "is_alive", NULL};
  for (const EmbeddedFile *file = embedded_files; file->name; file++)
    if (is_in_library(file) && dialect_defines_function(file->bytes, name)) return true;
  return words_find(OWN, name) >= 0;
}

// A name that the rule declares for itself hides the one that Luster provides.
static char *make_prelude(const Parts *parts, const char *declared, EffectPass *pass) {
  static const char *const FIELDS[][2] = {{"color", RULE_COLORS}, {"size", RULE_SIZES}, {"data", RULE_DATA}};
  Text prelude = {0}, unhiding = {0};
  ARRAY_EACH (name, parts->names) {
    if (!is_provided(*name)) continue;
    text_addf(&prelude, "#define %s " GLSL_RESERVED_PREFIX "hidden_%s\n", *name, *name);
    text_addf(&unhiding, "#undef %s\n", *name);
  }
  for (size_t i = 0; i < COUNT_OF(FIELDS); i++) {
    if (!may_use(parts, FIELDS[i][0])) continue;
    text_addf(&prelude, "#define %s_at %zu\n", FIELDS[i][1], 2 + pass->inputs.count);
    ARRAY_PUSH(pass->inputs, (EffectInput){.sampler = string_copy(FIELDS[i][1]), .is_empty = true});
  }
  for (const EmbeddedFile *file = embedded_files; file->name; file++)
    if (is_in_library(file)) text_addf(&prelude, "#include \"%s\"\n", file->name + strlen(LIBRARY));
  text_add(&prelude, embedded_find("shaders/builtin/particle_ramps.glsl")->bytes);
  text_add(&prelude, embedded_find("shaders/builtin/particle_step.glsl")->bytes);
  text_addf(&prelude, "%s%s", unhiding.chars ? unhiding.chars : "", declared ? declared : "");
  free(unhiding.chars);
  return prelude.chars;
}

// Constant parameters hide the variables that a rule may only read, so that the driver refuses a write.
static char *make_opening(const Parts *parts) {
  static const char *const READ_ONLY[] = {"age", "life", "seed"};
  Text parameters = {0}, arguments = {0};
  for (size_t i = 0; i < COUNT_OF(READ_ONLY); i++) {
    bool is_own = false;
    ARRAY_EACH (name, parts->names) is_own |= strcmp(*name, READ_ONLY[i]) == 0;
    if (is_own) continue;
    text_addf(&parameters, ", const float %s", READ_ONLY[i]);
    text_addf(&arguments, ", %s", READ_ONLY[i]);
  }
  const char *list = parameters.chars ? parameters.chars + 2 : "";
  char *opening = string_format("void luster_statements(%s);\nvoid luster_rule() { luster_statements(%s); }\n"
                                "void luster_statements(%s) {{\n",
                                list, arguments.chars ? arguments.chars + 2 : "", list);
  free(parameters.chars);
  free(arguments.chars);
  return opening;
}

bool rule_describe(const DialectRequest *request, const char *declarations, EffectSpec *spec, Error *error) {
  EffectPass *pass = effect_add_pass(spec, EFFECT_OUTPUT, request->options);
  pass->vertex = glsl_new(request->options);
  Parts parts = split(request->text);
  Text declared = {0};
  declare_missing(&parts, declarations, &declared);
  char *prelude = make_prelude(&parts, declared.chars, pass), *opening = make_opening(&parts);
  GlslSource *source = pass->fragment;
  // The closing brace has the last statement's line, where a missing semicolon is then reported.
  size_t length = strlen(request->text);
  while (length > 0 && isspace((unsigned char)request->text[length - 1])) length--;
  int last_line = request->first_line + string_count_line_ends(request->text, length);
  bool added =
      glsl_add_text(pass->vertex, COVERING_TRIANGLE, NULL, 1, NULL, error) &&
      glsl_add_text(source, "", request->path, request->first_line, NULL, error) &&
      glsl_add_text(source, prelude, NULL, 1, NULL, error) &&
      glsl_add_text(source, parts.globals, request->path, request->first_line, request->watch, error) &&
      glsl_add_text(source, opening, NULL, 1, NULL, error) &&
      glsl_add_text(source, parts.statements, request->path, request->first_line, request->watch, error) &&
      glsl_add_text(source, "}}\n", request->path, last_line, NULL, error);
  ARRAY_EACH (name, parts.names) free(*name);
  ARRAY_FREE(parts.names);
  free(parts.globals);
  free(parts.statements);
  free(declared.chars);
  free(prelude);
  free(opening);
  return added;
}

bool rule_is_path(const char *text) {
  return text[strspn(text, " \t")] && !strpbrk(text, ";={\n") && !string_starts_with(text, "//");
}
