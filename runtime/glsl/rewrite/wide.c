#include "glsl/rewrite/wide.h"

#include "base/embedded.h"
#include "glsl/private.h"

// A geometry shader's input and output cannot share a name.
#define WIDENED GLSL_RESERVED_PREFIX "wide_"

typedef struct {
  const GlslSource *vertex;
  GlslSource *fragment;
  int corners;
  Text declarations, carry;
} Varyings;

static const char *meaning(const GlslSource *source, const Token *token) {
  return glsl_resolve(source, token->word)->text;
}

// A NULL `storage` keeps what is written.
static void add_tokens(Text *text, const GlslSource *source, const Token *first, const Token *end,
                       const char *storage) {
  for (const Token *token = first; token < end; token++) {
    const char *word = meaning(source, token);
    if (token->in_directive || strcmp(word, "invariant") == 0) continue;
    text_addf(text, "%s ", storage && strcmp(word, "out") == 0 ? storage : word);
  }
}

// A flat value is the last corner's, as it is for the line or triangle itself.
static void add_carry(Varyings *varyings, const Declaration *value, const char *to, const char *from,
                      const char *member) {
  bool is_flat = false;
  for (const Token *token = value->first; token < value->type; token++)
    is_flat |= strcmp(meaning(varyings->vertex, token), "flat") == 0;
  text_addf(&varyings->carry, "  %s%s = %s[%s]%s", to, member, from, is_flat ? "CORNERS - 1" : "corner",
            member);
  if (!is_flat && !value->dimensions)
    text_addf(&varyings->carry, " * (1.0 - share) + %s[other]%s * share", from, member);
  text_add(&varyings->carry, ";\n");
}

static void pass_variable(Varyings *varyings, const Declaration *output) {
  const char *name = output->name->word->text;
  Word *input = glsl_find_word(varyings->fragment, name);
  if (!input || !input->use.used) return;
  input->use.as_name = glsl_own(varyings->fragment, string_format(WIDENED "%s", name));
  Text *text = &varyings->declarations;
  add_tokens(text, varyings->vertex, output->first, output->type + 1, "in");
  text_addf(text, "%s[]", name);
  add_tokens(text, varyings->vertex, output->name + 1, output->last + 1, NULL);
  text_add(text, ";\n");
  add_tokens(text, varyings->vertex, output->first, output->type + 1, NULL);
  text_add(text, input->use.as_name);
  add_tokens(text, varyings->vertex, output->name + 1, output->last + 1, NULL);
  text_add(text, ";\n");
  add_carry(varyings, output, input->use.as_name, name, "");
}

// Stages match an interface block by its own name, whatever they call the instance.
static void pass_block(Varyings *varyings, const Declaration *block, const Declaration *end) {
  const Token *last = block->type,
              *tokens_end = varyings->vertex->tokens.items + varyings->vertex->tokens.count;
  bool is_output = false;
  for (const Token *token = block->first; token < block->type; token++) is_output |= token_is(token, "out");
  if (!is_output || token_is(block->type, "gl_PerVertex")) return;
  while (last + 1 < tokens_end && !token_is(last, "}")) last++;
  char *from = string_format(WIDENED "from_%s", block->type->word->text),
       *to = string_format(WIDENED "to_%s", block->type->word->text);
  add_tokens(&varyings->declarations, varyings->vertex, block->first, last + 1, "in");
  text_addf(&varyings->declarations, "%s[];\n", from);
  add_tokens(&varyings->declarations, varyings->vertex, block->first, last + 1, NULL);
  text_addf(&varyings->declarations, "%s;\n", to);
  for (const Declaration *member = block + 1; member < end && member->kind == DECLARES_MEMBER; member++) {
    char *field = string_format(".%s", member->name->word->text);
    add_carry(varyings, member, to, from, field);
    free(field);
  }
  free(from);
  free(to);
}

// The text up to the end of its #version and #extension lines.
static size_t preamble_length(const GlslListing *listing) {
  return (size_t)(string_find_line(listing->text, (int)listing->preamble + 1) - listing->text);
}

// A member or a swizzle that is spelled like a varying keeps its name.
static char *write_fragment(const GlslListing *listing, const GlslSource *source, size_t preamble_tokens,
                            const Declarations *declarations) {
  bool *is_member = memory_new(source->tokens.count, sizeof *is_member);
  ARRAY_EACH (declaration, *declarations)
    if (declaration->kind == DECLARES_MEMBER) is_member[declaration->name - source->tokens.items] = true;
  Text text = {0};
  text_append(&text, listing->text, preamble_length(listing));
  text_add(&text, "in vec2 " GLSL_RESERVED_PREFIX "point_coord;");
  for (size_t i = preamble_tokens; i < source->tokens.count; i++) {
    const Token *token = source->tokens.items + i;
    const char *name = token->word->use.as_name;
    if (token_is(token, "gl_PointCoord")) name = GLSL_RESERVED_PREFIX "point_coord";
    if (!name || is_member[i] || token_is(token - 1, ".")) name = token->word->text;
    text_addf(&text, "%s%s", token->starts_line ? "\n" : token->spaced ? " " : "", name);
  }
  text_add(&text, "\n");
  free(is_member);
  return text.chars;
}

static char *write_geometry(const GlslListing *vertex, const Varyings *varyings) {
  Text text = {0};
  text_append(&text, vertex->text, preamble_length(vertex));
  text_addf(&text, "#define CORNERS %d\n#define MAX_VERTICES %d\n", varyings->corners,
            varyings->corners == 3 ? 12 : 4);
  text_addf(&text, "%s%svoid " GLSL_RESERVED_PREFIX "carry(int corner, int other, float share) {\n%s}\n",
            embedded_find("shaders/builtin/wide.geom")->bytes, varyings->declarations.chars,
            varyings->carry.chars);
  return text.chars;
}

static GlslSource *read_with_macros(const GlslListing *listing) {
  static const GlslOptions NO_OPTIONS = {0};
  GlslSource *source = glsl_new(&NO_OPTIONS);
  Error unused;
  glsl_add_text(source, listing->text, NULL, 1, NULL, &unused);
  return source;
}

static char *write_scaled_vertex(const GlslListing *listing) {
  GlslSource *source = read_with_macros(listing);
  bool sets_size = glsl_mentions(source, "gl_PointSize");
  glsl_free(source);
  int preamble = (int)preamble_length(listing);
  return string_format("%.*s#define main " WIDENED "main\n%s\n#undef main\n"
                       "uniform vec3 " GLSL_WIDE_UNIFORM ";\n"
                       "void main() {\n"
                       "  " WIDENED "main();\n"
                       "  gl_Position *= vec4(vec2(" GLSL_WIDE_UNIFORM "), 1.0, 1.0);\n%s}\n",
                       preamble, listing->text, listing->text + preamble,
                       sets_size ? "  gl_PointSize = clamp(gl_PointSize, 1.0, " GLSL_WIDE_UNIFORM "[2]);\n"
                                 : "");
}

GlslWideStages glsl_wide_stages(const GlslListing *vertex, const GlslListing *fragment,
                                GlslWidening widening) {
  if (widening == WIDEN_VIEWPORT)
    return (GlslWideStages){write_scaled_vertex(vertex), NULL, string_copy(fragment->text)};
  size_t preamble_tokens = 0;
  GlslSource *before = read_with_macros(vertex), *after = glsl_listing_read(fragment, &preamble_tokens);
  Declarations outputs = glsl_scan(before), inputs = glsl_scan(after);
  Varyings varyings = {.vertex = before, .fragment = after, .corners = 1 + (int)(widening - WIDEN_POINTS)};
  text_add(&varyings.declarations, "");
  text_add(&varyings.carry, "");
  ARRAY_EACH (output, outputs) {
    if (output->kind == DECLARES_VARIABLE && output->storage == STORAGE_OUT) pass_variable(&varyings, output);
    if (output->kind == DECLARES_STRUCT) pass_block(&varyings, output, outputs.items + outputs.count);
  }
  GlslWideStages stages = {string_copy(vertex->text), write_geometry(vertex, &varyings),
                           write_fragment(fragment, after, preamble_tokens, &inputs)};
  free(varyings.declarations.chars);
  free(varyings.carry.chars);
  ARRAY_FREE(outputs);
  ARRAY_FREE(inputs);
  glsl_free(before);
  glsl_free(after);
  return stages;
}
