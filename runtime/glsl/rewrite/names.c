// Respells the words that mean something else, or nothing, in the version that the driver is given.
#include "glsl/rewrite/private.h"

// Reserved in some version, and meaningful in none.
static const char RESERVED[] =
    "active asm cast class common enum extern external filter fixed fvec2 fvec3 fvec4 goto half hvec2 hvec3 "
    "hvec4 inline input interface long namespace noinline output partition public resource short sizeof "
    "static superp template this typedef union unsigned using sampler3DRect";
// Keywords and built-ins that some version lets a shader declare.
static const char LATER_KEYWORDS[] =
    "buffer shared layout centroid flat smooth noperspective patch sample invariant precise coherent "
    "volatile "
    "restrict readonly writeonly subroutine precision packed row_major atomic_uint case switch default uint "
    "double image1D image2D image3D imageCube imageBuffer samplerBuffer sampler2DArray attribute varying "
    "gl_FragColor gl_FragData";

static const struct {
  const char *modern, *old;
} LOOKUPS[] = {
    {"texture", "texture1D texture2D texture3D textureCube texture2DRect texture2DArray"},
    {"textureProj", "texture1DProj texture2DProj texture3DProj texture2DRectProj"},
    {"textureLod", "texture1DLod texture2DLod texture3DLod textureCubeLod texture2DLodEXT textureCubeLodEXT"},
    {"textureProjLod", "texture1DProjLod texture2DProjLod texture3DProjLod texture2DProjLodEXT"},
    {"textureGrad", "texture2DGradEXT textureCubeGradEXT texture2DGradARB textureCubeGradARB texture2DGrad"},
    {"textureProjGrad", "texture2DProjGradEXT texture2DProjGradARB"},
};

const char *glsl_renamed(GlslSource *source, const char *name) {
  return glsl_own(source, string_format(GLSL_RENAMED "%s", name));
}

void glsl_append(Rewrite *rewrite, const Token *token, char *text) {
  Edit *edit = edit_of(rewrite, token);
  edit->after = glsl_own(rewrite->source, string_format("%s%s", edit->after ? edit->after : "", text));
  free(text);
}

void glsl_surround(Rewrite *rewrite, const Token *first, const Token *last, const char *before,
                   const char *after) {
  Edit *start = edit_of(rewrite, first);
  start->before =
      glsl_own(rewrite->source, string_format("%s%s", before, start->before ? start->before : ""));
  glsl_append(rewrite, last, string_copy(after));
}

const Token *glsl_closing_bracket(const Token *open, const Token *last) {
  for (int depth = 0; open < last; open++) {
    if (open->in_directive) continue;
    depth += glsl_listed("( [ {", open->word->text) - glsl_listed(") ] }", open->word->text);
    if (depth <= 0) break;
  }
  return open;
}

// The brackets after the name are outside those after the type.
const char *glsl_array_size(Rewrite *rewrite, const Declaration *declaration, int dimension) {
  enum { MAX_TOKENS = 256 };
  const Token *end = &ARRAY_LAST(rewrite->source->tokens) + 1,
              *starts[] = {declaration->name, declaration->type};
  Text size = {0};
  for (size_t i = 0; i < COUNT_OF(starts); i++) {
    int open = 0;
    for (const Token *at = starts[i] ? starts[i] + 1 : end; at < end && at - starts[i] < MAX_TOKENS; at++) {
      if (at->in_directive || (!open && !token_is(at, "["))) break;
      if (token_is(at, "]") && !--open && !dimension--)
        return size.chars ? glsl_own(rewrite->source, size.chars) : NULL;
      if (open && !dimension) text_addf(&size, "%s%s", size.length ? " " : "", spelling_of(rewrite, at));
      open += token_is(at, "[");
    }
  }
  free(size.chars);
  return NULL;
}

char *glsl_user_name(const char *driver_name) {
  Text name = {0};
  for (const char *mark; (mark = strstr(driver_name, GLSL_RENAMED));
       driver_name = mark + strlen(GLSL_RENAMED))
    text_append(&name, driver_name, (size_t)(mark - driver_name));
  text_add(&name, driver_name);
  return name.chars;
}

Word *glsl_undeclared(const GlslSource *source, const char *name) {
  Word *word = glsl_find_word(source, name);
  return word && word->use.used && !word->use.declared && !word->macro.changes ? word : NULL;
}

void glsl_respell(Word *word, const char *spelling) {
  if (word) word->use.as_name = word->use.as_call = spelling;
}

static void modernise(const Rewrite *rewrite, Word *word) {
  if (word->macro.changes || word->use.is_function || word->use.is_variable) return;
  for (size_t i = 0; i < COUNT_OF(LOOKUPS); i++)
    if (glsl_listed(LOOKUPS[i].old, word->text)) glsl_respell(word, LOOKUPS[i].modern);
  if (strcmp(word->text, "attribute") == 0) glsl_respell(word, "in");
  if (strcmp(word->text, "varying") == 0) glsl_respell(word, rewrite->stage == GLSL_VERTEX ? "out" : "in");
  if (strcmp(word->text, "gl_FragDepthEXT") == 0) glsl_respell(word, "gl_FragDepth");
}

// A variable of this name would hide the function from the calls that `modernise` makes.
static bool hides_lookup(const Word *word) {
  for (size_t i = 0; word->use.is_variable && i < COUNT_OF(LOOKUPS); i++)
    if (strcmp(LOOKUPS[i].modern, word->text) == 0) return true;
  return false;
}

static void choose_name(Rewrite *rewrite, Word *word) {
  GlslSource *source = rewrite->source;
  bool is_named = word->use.is_variable || word->use.is_function;
  if (glsl_listed(RESERVED, word->text) || (is_named && glsl_listed(LATER_KEYWORDS, word->text)) ||
      (word->macro.changes && string_starts_with(word->text, "GL_")))
    glsl_respell(word, glsl_renamed(source, word->text));
  else if (hides_lookup(word))
    word->use.as_name = glsl_renamed(source, word->text);
  else if (glsl_listed("lowp mediump highp", word->text))
    glsl_respell(word, ""); // the default is highp
  else if (strcmp(word->text, "__VERSION__") == 0)
    glsl_respell(word, GLSL_RESERVED_PREFIX "version");
  else if (!targets_es2(rewrite))
    modernise(rewrite, word);
}

void glsl_choose_names(Rewrite *rewrite) {
  GlslSource *source = rewrite->source;
  ARRAY(Word *) words = {0}; // renaming adds to the table
  for (size_t i = 0; i < source->word_slots; i++)
    if (source->words[i] && source->words[i]->role != ROLE_OTHER) ARRAY_PUSH(words, source->words[i]);
  for (size_t i = 0; i < words.count; i++) choose_name(rewrite, words.items[i]);
  ARRAY_FREE(words);
}

// The token `distance` further on, unless a directive begins or ends first.
static const Token *ahead(const GlslSource *source, const Token *token, size_t distance) {
  if ((size_t)(token - source->tokens.items) + distance >= source->tokens.count) return NULL;
  for (size_t i = 1; i <= distance; i++)
    if (token[i].starts_line && (token->in_directive || token[i].in_directive)) return NULL;
  return token + distance;
}

static bool starts_precision_statement(const GlslSource *source, const Token *token) {
  return token_is(token, "precision") && ahead(source, token, 3) && token_is_identifier(token + 1) &&
         token_is_identifier(token + 2) && token_is(token + 3, ";");
}

// smoothstep(a, a, x) is undefined. GPUs make a step of it, but llvmpipe draws rubbish over the whole
// picture.
static bool starts_edgeless_smoothstep(const GlslSource *source, const Token *token) {
  return token_is(token, "smoothstep") && glsl_undeclared(source, "smoothstep") && ahead(source, token, 5) &&
         token_is(token + 1, "(") && token[2].word == token[4].word && token_is(token + 3, ",") &&
         token_is(token + 5, ",");
}

static const char *choose_spelling(const GlslSource *source, const Token *token) {
  const Word *word = token->word;
  const Token *next = ahead(source, token, 1);
  bool is_call = next && token_is(next, "(");
  // One shader may use `sample` or `buffer` as a name here and as a qualifier there.
  if (word->role == ROLE_QUALIFIER && word->use.is_variable && !word->macro.changes && next &&
      (token_is_identifier(next) || (is_call && token_is(token, "layout"))))
    return NULL;
  return is_call ? word->use.as_call : word->use.as_name;
}

// It comes before the user's text, where `step` may well be a variable.
static void define_step(Rewrite *rewrite) {
  static const char *const TYPES[][2] = {{"float", "float"}, {"float", "vec2"}, {"float", "vec3"},
                                         {"float", "vec4"},  {"vec2", "vec2"},  {"vec3", "vec3"},
                                         {"vec4", "vec4"}};
  for (size_t i = 0; i < COUNT_OF(TYPES); i++)
    text_addf(&rewrite->head,
              "%s " GLSL_RESERVED_PREFIX
              "step(%s luster_a, %s luster_x) { return step(luster_a, luster_x); }\n",
              TYPES[i][1], TYPES[i][0], TYPES[i][1]);
}

void glsl_apply_names(Rewrite *rewrite) {
  bool needs_step = false;
  ARRAY_EACH (token, rewrite->source->tokens) {
    Edit *edit = edit_of(rewrite, token);
    if (starts_precision_statement(rewrite->source, token))
      for (int i = 0; i < 4; i++) edit[i].instead = "";
    if (!edit->instead && starts_edgeless_smoothstep(rewrite->source, token)) {
      edit->instead = GLSL_RESERVED_PREFIX "step";
      needs_step = true;
      edit[2].instead = edit[3].instead = "";
    }
    if (!edit->instead) edit->instead = choose_spelling(rewrite->source, token);
  }
  if (needs_step) define_step(rewrite);
}
