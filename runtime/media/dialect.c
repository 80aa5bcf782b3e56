#include "media/dialect.h"

#include "base/text.h"
#include "base/words.h"

#include <ctype.h>

static const Dialect *const DIALECTS[] = {
    &ISF_DIALECT,

    &TRANSITION_DIALECT,

    &SHADERTOY_DIALECT,

    &SANDBOX_DIALECT,
    &VIEWER_DIALECT,

    &LUSTER_DIALECT,
};

const char *const *dialect_names(void) {
  static const char *names[COUNT_OF(DIALECTS) + 1];
  for (size_t i = 0; i < COUNT_OF(DIALECTS); i++) names[i] = DIALECTS[i]->name;
  return names;
}

bool dialect_describe(const char *name, const DialectRequest *request, EffectSpec *spec, Error *error) {
  size_t chosen = 0;
  while (chosen + 1 < COUNT_OF(DIALECTS) &&
         (name ? strcmp(DIALECTS[chosen]->name, name) != 0 : !DIALECTS[chosen]->detect(request)))
    chosen++;
  if (!DIALECTS[chosen]->describe(request, spec, error)) return false;
  if (spec->passes.count <= EFFECT_MAX_PASSES) return true;
  return error_at(error, request->path, 0, "%zu passes are past the limit of %d", spec->passes.count,
                  EFFECT_MAX_PASSES);
}

// Walks the text word by word, and sign by sign.
typedef struct {
  const char *start, *end;
} Word;

static bool is_word_character(char character) {
  return isalnum((unsigned char)character) || character == '_';
}

static bool next_word(Word *word) {
  const char *at = word->end;
  while (*at) {
    if (string_starts_with(at, "//")) {
      at += strcspn(at, "\r\n");
    } else if (string_starts_with(at, "/*")) {
      const char *close = strstr(at + 2, "*/");
      at = close ? close + 2 : at + strlen(at);
    } else if (isgraph((unsigned char)*at)) {
      break;
    } else {
      at++;
    }
  }
  *word = (Word){at, at + (*at != '\0')};
  while (is_word_character(*at) && is_word_character(*word->end)) word->end++;
  return *at != '\0';
}

static bool is(Word word, const char *text) {
  return (size_t)(word.end - word.start) == strlen(text) && string_starts_with(word.start, text);
}

bool dialect_mentions(const char *text, const char *identifier) {
  if (!strstr(text, identifier)) return false;
  for (Word word = {text, text}; next_word(&word);)
    if (is(word, identifier)) return true;
  return false;
}

bool dialect_defines_function(const char *text, const char *name) {
  int depth = 0;
  Word before = {" ", " "};
  for (Word word = {text, text}; next_word(&word); before = word) {
    depth += is(word, "{") - (depth > 0 && is(word, "}"));
    Word after = word;
    bool has_type = is_word_character(*before.start) && !is(before, "return") && !is(before, "else");
    // Branches of an #if may leave the braces uneven, and only a definition follows these types.
    bool at_top = depth == 0 || is(before, "void") || is(before, "vec4");
    if (has_type && at_top && is(word, name) && next_word(&after) && is(after, "(")) return true;
  }
  return false;
}

bool dialect_declares_uniform(const char *text, const char *name) {
  bool declaring = false;
  for (Word word = {text, text}; next_word(&word);) {
    declaring = is(word, "uniform") || (declaring && !is(word, ";"));
    if (declaring && is(word, name)) return true;
  }
  return false;
}

bool dialect_declares_name(const char *text, const char *name) {
  Word before = {" ", " "};
  for (Word word = {text, text}; next_word(&word); before = word) {
    bool is_type = is(before, "float") || is(before, "int") || string_starts_with(before.start, "vec") ||
                   string_starts_with(before.start, "sampler");
    if (is_type && is(word, name)) return true;
  }
  return false;
}

bool dialect_add_text(GlslSource *source, const DialectRequest *request, Error *error) {
  return glsl_add_text(source, request->text, request->path, request->first_line, request->watch, error);
}

bool dialect_add_vertex_file(EffectPass *pass, const DialectRequest *request, const char *defines,
                             Error *error) {
  if (!request->vertex_path) return true;
  pass->vertex = glsl_new(request->options);
  return glsl_add_text(pass->vertex, defines, NULL, 1, NULL, error) &&
         glsl_add_file(pass->vertex, request->vertex_path, request->watch, error);
}

static void add_image_input(EffectPass *pass, const char *sampler) {
  int slot = 1;
  ARRAY_EACH (input, pass->inputs) {
    if (strcmp(input->sampler, sampler) == 0) return;
    if (input->slot >= slot) slot = input->slot + 1;
  }
  ARRAY_PUSH(pass->inputs, (EffectInput){.sampler = string_copy(sampler),
                                         .slot = slot,
                                         .takes_picture = true,
                                         .stand_in = slot % 2 ? STAND_IN_PICTURE : STAND_IN_OTHER_PICTURE});
}

void dialect_add_image_inputs(EffectPass *pass) {
  if (glsl_mentions(pass->fragment, "u_texture")) add_image_input(pass, "u_texture");
  size_t count;
  const GlslUniform *uniforms = glsl_uniforms(pass->fragment, &count);
  for (size_t i = 0; i < count; i++)
    if (strcmp(uniforms[i].type, "sampler2D") == 0 && !uniforms[i].is_array)
      add_image_input(pass, uniforms[i].name);
}
