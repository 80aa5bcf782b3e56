#include "glsl/es/private.h"

#include <stdarg.h>
#include <stdio.h>

const char *es_format(Translator *translator, const char *format, ...) {
  va_list arguments, again;
  va_start(arguments, format);
  va_copy(again, arguments);
  size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
  char *text = memory_new(size, 1);
  vsnprintf(text, size, format, again);
  va_end(again);
  va_end(arguments);
  return glsl_own(translator->source, text);
}

static const char *or_nothing(const char *text) { return text ? text : ""; }

void es_surround(Translator *translator, size_t first, size_t last, const char *before, const char *after) {
  Change *start = translator->changes + first, *end = translator->changes + last;
  start->before = es_format(translator, "%s%s", before, or_nothing(start->before));
  end->after = es_format(translator, "%s%s", or_nothing(end->after), after);
}

void es_drop(Translator *translator, size_t first, size_t last) {
  for (size_t i = first; i <= last && i + 1 < translator->code.count; i++)
    translator->changes[i] = (Change){.instead = ""};
}

static void write_token(const Translator *translator, size_t position, Text *text) {
  const Change *change = translator->changes + position;
  text_add(text, or_nothing(change->before));
  text_add(text, change->instead ? change->instead : word_at(translator, position)->text);
  text_add(text, or_nothing(change->after));
  text_add(text, " ");
}

const char *es_text(Translator *translator, size_t first, size_t last) {
  Text text = {0};
  text_add(&text, "");
  for (size_t i = first; i <= last; i++) write_token(translator, i, &text);
  return glsl_own(translator->source, text.chars);
}

void es_refuse(Translator *translator, size_t position, const char *what, const char *fix) {
  if (!translator->result.refusal)
    translator->result.refusal = string_format("0:%d: error: WebGL 2 has no %s: %s",
                                               translator->code.items[position]->place.line, what, fix);
}

void es_note_use(Translator *translator, const Word *name) {
  if (translator->function < 0)
    ARRAY_PUSH(translator->reached, name);
  else
    ARRAY_PUSH(translator->functions.items[translator->function].uses, name);
}

// The desktop counts only the inputs that main comes to read, both against its limit and when it links.
static void retire_idle_inputs(Translator *translator) {
  Map is_reached = {0};
  ARRAY_PUSH(translator->reached, glsl_word(translator->source, "main"));
  while (translator->reached.count) {
    const Word *name = translator->reached.items[--translator->reached.count];
    if (++*map_slot(&is_reached, (uintptr_t)name) > 0) continue;
    for (int i = map_get(&translator->overloads, (uintptr_t)name); i >= 0 && translator->functions.items;
         i = translator->functions.items[i].earlier)
      ARRAY_EACH (used, translator->functions.items[i].uses) ARRAY_PUSH(translator->reached, *used);
  }
  ARRAY_EACH (input, translator->inputs) {
    if (map_get(&is_reached, (uintptr_t)input->name) >= 0) continue;
    es_drop(translator, input->first, input->last);
    translator->changes[input->first].instead = input->as_variable;
  }
  map_free(&is_reached);
}

const Binding *es_find(const Translator *translator, const Word *name) {
  int index = map_get(&translator->scope, (uintptr_t)name);
  return index < 0 ? NULL : translator->bindings.items + index;
}

// Drops the directives that are for a desktop driver.
static char *without_directives(const char *text) {
  char *copy = string_copy(text);
  for (char *line = copy, *end; *line; line = end + (*end == '\n')) {
    end = line + strcspn(line, "\n");
    char *name = line + strspn(line, " ");
    if (*name != '#') continue;
    name += 1 + strspn(name + 1, " ");
    if (string_starts_with(name, "line") || string_starts_with(name, "extension") ||
        string_starts_with(name, "pragma"))
      memset(line, ' ', (size_t)(end - line));
  }
  return copy;
}

// The desktop allows these as names. Dropping the prefix gives the user's name back.
static void respell(Translator *translator, size_t position) {
  const Word *word = word_at(translator, position);
  Change *change = translator->changes + position;
  if (glsl_listed("lowp mediump highp", word->text)) change->instead = "";
  if (word->role == ROLE_OTHER) return;
  if (glsl_listed("coherent volatile restrict readonly writeonly resource patch sample subroutine",
                  word->text) ||
      string_starts_with(word->text, "webgl_"))
    change->instead = es_format(translator, OURS "user_%s", word->text);
  if (!strstr(word->text, "__") && !string_starts_with(word->text, "_webgl_")) return;
  Text name = {0};
  text_add(&name, OURS "x");
  for (const char *at = word->text; *at; at++) text_addf(&name, "%c%s", *at, *at == '_' ? "x" : "");
  change->instead = glsl_own(translator->source, name.chars);
}

static void list_code(Translator *translator, const Token *sentinel) {
  ARRAY_EACH (token, translator->source->tokens)
    if (!token->in_directive) ARRAY_PUSH(translator->code, token);
  ARRAY_PUSH(translator->code, sentinel);
  translator->changes = memory_new(translator->code.count, sizeof *translator->changes);
  for (size_t i = 0; i < translator->code.count; i++) respell(translator, i);
}

// Desktop drivers ignore precisions, so everything is highp.
static void write_head(const Translator *translator, Text *text) {
  static const char *const SAMPLERS[] = {"2D", "3D", "Cube", "2DArray"};
  text_add(text,
           "#version 300 es\nprecision highp float; precision highp int; precision highp sampler2DShadow; "
           "precision highp samplerCubeShadow; precision highp sampler2DArrayShadow;\n");
  for (size_t i = 0; i < COUNT_OF(SAMPLERS); i++)
    text_addf(text, "precision highp sampler%s; precision highp isampler%s; precision highp usampler%s;\n",
              SAMPLERS[i], SAMPLERS[i], SAMPLERS[i]);
  text_addf(text, "%s#line 1\n", or_nothing(translator->head.chars));
}

// WebGL refuses to draw with a fragment stage that has no output.
static void write_main(Translator *translator, Text *text) {
  bool sizes_points = translator->stage == GLSL_VERTEX && !glsl_mentions(translator->source, "gl_PointSize");
  bool needs_output = translator->stage == GLSL_FRAGMENT && !translator->result.outputs;
  translator->result.outputs |= needs_output;
  if (sizes_points) text_add(text, "\nuniform float " GLSL_POINT_SIZE_UNIFORM ";");
  if (needs_output) text_add(text, "\nout vec4 " OURS "nothing;");
  text_add(text, "\nvoid main() {");
  if (sizes_points) text_add(text, " gl_PointSize = " GLSL_POINT_SIZE_UNIFORM ";");
  if (needs_output) text_add(text, " " OURS "nothing = vec4(0.0);");
  for (int i = 0; i < translator->initialisers; i++) text_addf(text, " " OURS "initialise_%d();", i);
  text_add(text, " " OURS "desktop_main(); }\n");
}

// With a brace missing, the driver should meet the end of the user's text.
static char *write_stage(Translator *translator) {
  const Word *entry = glsl_word(translator->source, "main");
  bool wraps = map_get(&translator->overloads, (uintptr_t)entry) >= 0 && translator->source->depth == 0;
  Text text = {0};
  write_head(translator, &text);
  int line = 1;
  for (size_t i = 0; i + 1 < translator->code.count; i++) {
    for (; line < translator->code.items[i]->place.line; line++) text_add(&text, "\n");
    if (wraps && word_at(translator, i) == entry) translator->changes[i].instead = OURS "desktop_main";
    write_token(translator, i, &text);
  }
  if (wraps) write_main(translator, &text);
  return text.chars;
}

static void release(Translator *translator) {
  ARRAY_EACH (structure, translator->structures) ARRAY_FREE(structure->members);
  ARRAY_EACH (function, translator->functions) ARRAY_FREE(function->parameters), ARRAY_FREE(function->uses);
  ARRAY_EACH (numbers, translator->numbers) free(*numbers);
  ARRAY_FREE(translator->structures);
  ARRAY_FREE(translator->functions);
  ARRAY_FREE(translator->numbers);
  ARRAY_FREE(translator->bindings);
  ARRAY_FREE(translator->code);
  ARRAY_FREE(translator->inputs);
  ARRAY_FREE(translator->reached);
  map_free(&translator->scope);
  map_free(&translator->overloads);
  map_free(&translator->supplied);
  free(translator->changes);
  free(translator->head.chars);
  glsl_free(translator->source);
}

// The translation has no directives, so one that the driver would have acted on must not be passed over.
static char *refusal_of_directives(const GlslSource *source) {
  ARRAY_EACH (token, source->tokens) {
    if (token->branch)
      return string_format("0:%d: error: this condition needs more than signed 32-bit numbers",
                           token[-1].place.line);
    if (token->in_directive && !token->starts_line && token[-1].starts_line && token_is(token, "error"))
      return string_format("0:%d: error: the shader comes to an #error", token->place.line);
  }
  return NULL;
}

static GlslEsStage translate(GlslSource *source, Translator translator) {
  translator.source = glsl_expand(source, false);
  translator.function = -1;
  translator.source->depth = source->depth;
  Token sentinel = {.word = glsl_word(translator.source, "")};
  list_code(&translator, &sentinel);
  while (!at_end(&translator)) es_read_statement(&translator);
  retire_idle_inputs(&translator);
  if (!translator.result.refusal) translator.result.text = write_stage(&translator);
  release(&translator);
  return translator.result;
}

GlslEsStage glsl_to_es(const char *text, GlslStage stage, unsigned shared_locations) {
  static const GlslOptions NO_OPTIONS = {0};
  if (string_starts_with(text, "#version 100")) return (GlslEsStage){string_copy(text), .outputs = 1};
  GlslSource *source = glsl_new(&NO_OPTIONS);
  source->is_last_reader = true;
  char *plain = without_directives(text);
  Error error;
  GlslEsStage result = {0};
  if (strstr(text, " core\n")) glsl_add_text(source, "#define GL_core_profile 1\n", NULL, 1, NULL, &error);
  if (!glsl_add_text(source, plain, NULL, 1, NULL, &error))
    result.refusal = string_format("0:%d: error: %s", error.line, error.message);
  else if (!(result.refusal = refusal_of_directives(source)))
    result = translate(source, (Translator){.stage = stage, .shared_locations = shared_locations});
  free(plain);
  glsl_free(source);
  return result;
}

void glsl_es_free(GlslEsStage *stage) {
  ARRAY_EACH (value, stage->initial_values) {
    free(value->name);
    free(value->numbers);
  }
  ARRAY_FREE(stage->initial_values);
  free(stage->text);
  free(stage->refusal);
}
