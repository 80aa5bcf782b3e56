// Follows #define and #if, so that the rewriter sees the text that will be compiled. The driver still expands
// macros, and decides the conditions that depend on it.
#include "glsl/private.h"

enum { MAX_ALIASES = 8 };

bool glsl_is_skipping(const GlslSource *source) {
  return source->conditionals.count && ARRAY_LAST(source->conditionals).active == TRUTH_NO;
}

int glsl_current_branch(const GlslSource *source) {
  return source->conditionals.count ? ARRAY_LAST(source->conditionals).branch : 0;
}

Truth glsl_is_defined(const GlslSource *source, const Word *word) {
  if (!word->macro.changes) {
    bool drivers_own = string_starts_with(word->text, "GL_") || string_starts_with(word->text, "__");
    return drivers_own && !source->is_last_reader ? TRUTH_UNKNOWN : TRUTH_NO;
  }
  if (!source->branch_is_open.items[word->macro.branch]) return TRUTH_UNKNOWN;
  return word->macro.defined ? TRUTH_YES : TRUTH_NO;
}

const Word *glsl_resolve(const GlslSource *source, const Word *word) {
  for (int i = 0; i < MAX_ALIASES; i++) {
    const Macro *macro = &word->macro;
    if (macro->changes != 1 || macro->branch || macro->has_parameters || macro->body_end != macro->body + 1)
      break;
    word = source->tokens.items[macro->body].word;
  }
  return word;
}

void glsl_keep_tokens(GlslSource *source, const Token *tokens, size_t count) {
  for (size_t i = 0; i < count; i++) {
    Token token = tokens[i];
    if (!token.in_directive && token_is(&token, "}")) source->depth--;
    token.depth = source->depth;
    token.branch = glsl_current_branch(source);
    if (!token.in_directive && token_is(&token, "{")) source->depth++;
    ARRAY_PUSH(source->tokens, token);
  }
}

void glsl_read_definition(GlslSource *source, const Token *line, size_t count) {
  if (count < 3 || !token_is_identifier(line + 2)) {
    glsl_keep_tokens(source, line, count);
    return;
  }
  Word *name = line[2].word;
  bool defines = token_is(line + 1, "define");
  bool predefined = string_starts_with(name->text, "GL_") && glsl_is_defined(source, name) == TRUTH_YES;
  if ((defines && predefined) || glsl_listed("lowp mediump highp", name->text)) return;
  // The later of two definitions wins, as it does on lenient drivers.
  if (defines && name->macro.changes && glsl_is_defined(source, name) != TRUTH_NO) {
    Token undefine[3] = {line[0], line[1], line[2]};
    undefine[1].word = glsl_word(source, "undef");
    glsl_keep_tokens(source, undefine, 3);
  }
  size_t start = source->tokens.count;
  glsl_keep_tokens(source, line, count);
  name->macro = (Macro){.changes = name->macro.changes + 1,
                        .branch = glsl_current_branch(source),
                        .defined = defines,
                        .has_parameters = !defines ? name->macro.has_parameters
                                                   : count > 3 && token_is(line + 3, "(") && !line[3].spaced,
                        .body = start + 3,
                        .body_end = start + count};
}

static Truth test_condition(GlslSource *source, const Token *line, size_t count) {
  if (token_is(line + 1, "else")) return TRUTH_YES;
  if (token_is(line + 1, "if") || token_is(line + 1, "elif"))
    return glsl_evaluate(source, line + 2, count - 2);
  if (count < 3 || !token_is_identifier(line + 2)) return TRUTH_UNKNOWN;
  Truth defined = glsl_is_defined(source, line[2].word);
  if (defined == TRUTH_UNKNOWN || token_is(line + 1, "ifdef")) return defined;
  return defined == TRUTH_YES ? TRUTH_NO : TRUTH_YES;
}

// A condition that is decided goes out as 0 or 1, so that the driver cannot disagree.
static void keep_condition(GlslSource *source, const Token *line, size_t count, Truth truth) {
  if (truth == TRUTH_UNKNOWN || token_is(line + 1, "else")) {
    glsl_keep_tokens(source, line, truth == TRUTH_UNKNOWN ? count : 2);
    return;
  }
  Token decided[3] = {line[0], line[1], line[1]};
  if (!token_is(line + 1, "elif")) decided[1].word = glsl_word(source, "if");
  decided[2].word = glsl_word(source, truth == TRUTH_YES ? "1" : "0");
  decided[2].spaced = true;
  glsl_keep_tokens(source, decided, 3);
}

static void enter_branch(GlslSource *source, Conditional conditional, const Token *line, size_t count) {
  Truth truth = conditional.taken == TRUTH_YES ? TRUTH_NO : test_condition(source, line, count);
  if (!conditional.skipped) keep_condition(source, line, count, truth);
  conditional.active = truth == TRUTH_YES && conditional.taken == TRUTH_UNKNOWN ? TRUTH_UNKNOWN : truth;
  if (truth != TRUTH_NO) {
    conditional.taken = truth;
    source->depth = conditional.depth; // each alternative may open the same brace
  }
  conditional.branch = glsl_current_branch(source);
  if (conditional.active == TRUTH_UNKNOWN) {
    conditional.branch = (int)source->branch_is_open.count;
    ARRAY_PUSH(source->branch_is_open, true);
  }
  ARRAY_PUSH(source->conditionals, conditional);
}

bool glsl_read_conditional(GlslSource *source, const Token *line, size_t count, Error *error) {
  for (size_t i = 2; i < count; i++) line[i].word->tested = true;
  if (string_starts_with(line[1].word->text, "if")) {
    bool skipped = glsl_is_skipping(source);
    Conditional opened = {.taken = skipped ? TRUTH_YES : TRUTH_NO,
                          .skipped = skipped,
                          .depth = source->depth,
                          .place = line->place};
    enter_branch(source, opened, line, count);
    return true;
  }
  size_t outside = source->open_files.count ? ARRAY_LAST(source->open_files).conditionals : 0;
  if (source->conditionals.count <= outside)
    return error_at(error, line->place.file ? line->place.file : "", line->place.line, "#%s without #if",
                    line[1].word->text);
  Conditional left = source->conditionals.items[--source->conditionals.count];
  if (left.active == TRUTH_UNKNOWN) source->branch_is_open.items[left.branch] = false;
  if (!token_is(line + 1, "endif"))
    enter_branch(source, left, line, count);
  else if (!left.skipped)
    glsl_keep_tokens(source, line, 2);
  return true;
}

bool glsl_tests_macro(const GlslSource *source, const char *name) {
  const Word *word = glsl_find_word(source, name);
  return word && word->tested && !word->macro.changes;
}
