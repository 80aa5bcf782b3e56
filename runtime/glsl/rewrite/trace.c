// Makes a fragment shader report which of its statements first comes to NaN.
#include "base/map.h"
#include "glsl/rewrite/private.h"

#include <stdio.h>

#define OURS GLSL_RESERVED_PREFIX

typedef struct {
  Rewrite rewrite;
  GlslTrace trace;
  Map variables, members; // from a word to its latest declaration
  Map compared;           // the words that stand beside < or >
  const Word *colour;
  const Declaration *function;
} Tracer;

static bool is_real(const Declaration *declaration) {
  return glsl_listed("float vec2 vec3 vec4", declaration->type->word->text);
}

static const char *find_suspect(const Token *first, const Token *last) {
  static const char *const SUSPECTS[] = {
      "sqrt", "inversesqrt", "pow", "log",        "log2", "normalize", "asin",
      "acos", "/",           "/=",  "smoothstep", "mod",  "atan",      "texture"};
  for (size_t i = 0; i < COUNT_OF(SUSPECTS); i++)
    for (const Token *token = first; token <= last; token++)
      if (token_is(token, SUSPECTS[i]) ||
          (token_is(token, GLSL_RENAMED "smoothstep") && !strcmp(SUSPECTS[i], "smoothstep")))
        return SUSPECTS[i];
  return NULL;
}

// Returns its number.
static size_t add_watch(Tracer *tracer, const char *name, const Token *first, const Token *last) {
  GlslWatch watch = {{first->place.file, first->place.line}, "", find_suspect(first, last), false};
  char *own_name = glsl_user_name(name);
  snprintf(watch.name, sizeof watch.name, "%s", own_name);
  free(own_name);
  const Word *word = glsl_intern(tracer->rewrite.source, watch.name, strlen(watch.name));
  watch.is_compared = map_get(&tracer->compared, (uintptr_t)word) >= 0;
  ARRAY_PUSH(tracer->trace.watches, watch);
  return tracer->trace.watches.count;
}

// The `;` of a statement that no directive interrupts, or NULL.
static const Token *statement_end(const Tracer *tracer, const Token *at) {
  const Tokens *tokens = &tracer->rewrite.source->tokens;
  for (int depth = at->depth; at < tokens->items + tokens->count; at++) {
    if (at->in_directive || at->depth != depth) break;
    if (token_is(at, ";")) return at;
  }
  return NULL;
}

// Watches the expression that follows `lead` and ends with `last`.
static void wrap(Tracer *tracer, const char *name, const Token *type, const Token *lead, const Token *last) {
  Rewrite *rewrite = &tracer->rewrite;
  size_t number = add_watch(tracer, name, lead, last);
  edit_of(rewrite, lead)->after =
      glsl_own(rewrite->source, string_format(" " OURS "watch(%s((", type->word->text));
  edit_of(rewrite, last)->after = glsl_own(rewrite->source, string_format(")), %zu)", number));
}

static void note_declaration(Tracer *tracer, const Declaration *declaration) {
  if (declaration->kind == DECLARES_FUNCTION) {
    tracer->function = declaration;
    return;
  }
  Map *names = declaration->kind == DECLARES_MEMBER ? &tracer->members : &tracer->variables;
  *map_slot(names, (uintptr_t)declaration->name->word) =
      (int)(declaration - tracer->rewrite.declarations.items);
  const Token *equals = declaration->initialiser;
  if (equals && equals->depth && equals->place.file && declaration->storage == STORAGE_NONE &&
      is_real(declaration) && !declaration->dimensions && statement_end(tracer, equals))
    wrap(tracer, declaration->name->word->text, declaration->type, equals, declaration->last);
}

static const Declaration *look_up(const Tracer *tracer, const Map *names, const Token *name) {
  int index = map_get(names, (uintptr_t)name->word);
  return index < 0 ? NULL : &tracer->rewrite.declarations.items[index];
}

// Whether the tokens before `equals` name floats, and can safely be written again.
static bool can_watch(const Tracer *tracer, const Token *name, const Token *equals) {
  for (const Token *token = name; token < equals; token++)
    if (glsl_listed("++ -- (", token->word->text)) return false;
  const Declaration *declaration = look_up(tracer, &tracer->variables, name);
  if (!declaration) return name->word == tracer->colour;
  for (const Token *token = name; declaration && declaration->structure && token < equals; token++) {
    if (!token_is(token, ".")) continue;
    name = token + 1;
    declaration = look_up(tracer, &tracer->members, name);
  }
  return declaration && is_real(declaration) && (!declaration->dimensions || token_is(name + 1, "["));
}

static void watch_statement(Tracer *tracer, const Token *first) {
  Rewrite *rewrite = &tracer->rewrite;
  const Token *end = statement_end(tracer, first);
  if (!end) return;
  const Declaration *function = tracer->function;
  if (token_is(first, "return") && function && is_real(function) && !function->dimensions)
    wrap(tracer, "", function->type, first, end - 1);
  const Token *equals = glsl_assignment_at(rewrite->source, first);
  if (!equals || !can_watch(tracer, first, equals)) return;
  Text target = {0};
  for (const Token *token = first; token < equals; token++) text_add(&target, token->word->text);
  size_t number = add_watch(tracer, target.chars, first, end);
  edit_of(rewrite, end)->before = glsl_own(
      rewrite->source, string_format(", %s = " OURS "watch(%s, %zu)", target.chars, target.chars, number));
  free(target.chars);
}

static void find_compared(Tracer *tracer) {
  const Tokens *tokens = &tracer->rewrite.source->tokens;
  for (size_t i = 1; i + 1 < tokens->count; i++) {
    if (!glsl_listed("< > <= >=", tokens->items[i].word->text)) continue;
    *map_slot(&tracer->compared, (uintptr_t)tokens->items[i - 1].word) = 1;
    *map_slot(&tracer->compared, (uintptr_t)tokens->items[i + 1].word) = 1;
  }
}

static void place_watches(Tracer *tracer) {
  const Declarations *declarations = &tracer->rewrite.declarations;
  size_t next = 0;
  int open = 0;
  bool starts_statement = false;
  ARRAY_EACH (token, tracer->rewrite.source->tokens) {
    if (token_is(token, "main")) edit_of(&tracer->rewrite, token)->instead = OURS "traced";
    if (token->in_directive) continue;
    for (; next < declarations->count &&
           (!declarations->items[next].name || declarations->items[next].name <= token);
         next++)
      if (declarations->items[next].name) note_declaration(tracer, &declarations->items[next]);
    if (starts_statement && !open && token->depth && token->place.file && token_is_identifier(token))
      watch_statement(tracer, token);
    open += token_is(token, "(") - token_is(token, ")");
    starts_statement = glsl_listed("; { } ) else", token->word->text);
  }
}

static void write_helpers(Text *text) {
  text_add(text, "\n#if __VERSION__ == 100\n"
                 "bool " OURS "is_nan(vec4 v) { return any(notEqual(v, v)); }\n"
                 "#else\n"
                 "bool " OURS "is_nan(vec4 v) { return any(isnan(v)); }\n"
                 "#endif\n"
                 "bool " OURS "is_black(vec4 v) { return !any(greaterThan(vec3(v), vec3(0.0))); }\n"
                 "uniform ivec4 " GLSL_HEALED_UNIFORM "[2];\n"
                 "float " OURS "first = 0.0, " OURS "steps = 0.0;\n"
                 "bool " OURS "heals(vec4 v, int number) {\n"
                 "  bool bad = " OURS "is_nan(v);\n"
                 "  bool healed = any(equal(" GLSL_HEALED_UNIFORM "[0], ivec4(number))) ||\n"
                 "                any(equal(" GLSL_HEALED_UNIFORM "[1], ivec4(number)));\n"
                 "  " OURS "first = bad && !healed && " OURS "first == 0.0 ? float(number) : " OURS "first;\n"
                 "  " OURS "steps += 1.0;\n"
                 "  return bad && healed;\n"
                 "}\n");
  static const char *const TYPES[][2] = {{"float", "v"}, {"vec2", "v, v"}, {"vec3", "v, 0.0"}, {"vec4", "v"}};
  for (size_t i = 0; i < COUNT_OF(TYPES); i++)
    text_addf(text,
              "%s " OURS "watch(%s v, int number) { return " OURS
              "heals(vec4(%s), number) ? %s(0.5) : v; }\n",
              TYPES[i][0], TYPES[i][0], TYPES[i][1], TYPES[i][0]);
}

static char *write_text(const Rewrite *rewrite, size_t preamble_tokens, const char *colour) {
  Text text = {0};
  ARRAY_EACH (token, rewrite->source->tokens) {
    const Edit *edit = edit_of(rewrite, token);
    if (token == rewrite->source->tokens.items + preamble_tokens) write_helpers(&text);
    const char *space = !text.length ? "" : token->starts_line ? "\n" : token->spaced ? " " : "";
    text_addf(&text, "%s%s%s%s", space, edit->before ? edit->before : "", spelling_of(rewrite, token),
              edit->after ? edit->after : "");
  }
  text_addf(&text,
            "\nvoid main() { " OURS "traced(); %s = vec4(" OURS "first, " OURS "is_nan(%s), " OURS
            "is_black(%s), " OURS "steps); }\n",
            colour, colour, colour);
  return text.chars;
}

GlslTrace glsl_listing_trace(const GlslListing *listing) {
  size_t preamble_tokens = 0;
  GlslSource *source = glsl_listing_read(listing, &preamble_tokens);
  Tracer tracer = {.rewrite = glsl_begin_rewrite(source, GLSL_FRAGMENT, source->version, 0),
                   .colour = glsl_intern(source, listing->colour, strcspn(listing->colour, "["))};
  find_compared(&tracer);
  place_watches(&tracer);
  tracer.trace.text = write_text(&tracer.rewrite, preamble_tokens, listing->colour);
  map_free(&tracer.variables);
  map_free(&tracer.members);
  map_free(&tracer.compared);
  glsl_end_rewrite(&tracer.rewrite);
  glsl_free(source);
  return tracer.trace;
}
