#include "formats/lua/initializer.h"

enum { MAX_DEPTH = 8, MAX_BYTES = 1 << 16 };

typedef struct {
  const InitializerSource *source;
  const Word *words;
  const Member *member;
  Initializer *initializer;
  Text body, locals;
} Writer;

static void add_span(Text *text, Span span) {
  text_append(text, span.start, (size_t)(span.end - span.start));
}

static bool is_whole_expression(const Writer *writer, int at) {
  return syntax_skip_expression(writer->source->program, at) == at + 1;
}

// The member that was set to this very local.
static const Member *member_holding(const Writer *writer, int declaration) {
  const InitializerSource *source = writer->source;
  for (const Member *member = source->constructor->members;
       member < source->constructor->members + source->constructor->count; member++) {
    int value = writer->words[member->word].value;
    if (member != writer->member && writer->words[value].hash == writer->words[declaration].hash &&
        is_whole_expression(writer, value) && source->is_present(member, source->context) &&
        syntax_declaration(source->program, value, writer->words[value].span) == declaration)
      return member;
  }
  return NULL;
}

// The start of a call's argument, or -1 where it has too few.
static int argument_at(const Writer *writer, int call, int position) {
  int at = call + 2;
  for (; position > 0 && at < writer->words[call + 1].closer; position--)
    at = syntax_skip_expression(writer->source->program, at) + 1;
  return at < writer->words[call + 1].closer ? at : -1;
}

static bool are_spelled_alike(const Writer *writer, int a, int b) {
  if (a < 0 || b < 0) return a == b;
  const Syntax *program = writer->source->program;
  int length = syntax_skip_expression(program, a) - a, same = 0;
  while (same < length && writer->words[a + same].hash == writer->words[b + same].hash) same++;
  return same == length && syntax_skip_expression(program, b) == b + length;
}

static bool has_colon(const Word *word) {
  return word_last_name(word).start > word->span.start && word_last_name(word).start[-1] == ':';
}

// A class is called by its own name, or through `new`, whatever its initialiser is called.
static bool is_call_of(const Word *call, const Word *name, bool is_initialiser) {
  if (call == name || call->kind != WORD_PATH || !word_is(call + 1, "(") || word_is(call - 1, "function"))
    return false;
  bool same_owner = span_equals(word_first_name(call), word_first_name(name));
  if (!is_initialiser) return span_equals(word_last_name(call), word_last_name(name));
  return same_owner &&
         (word_count_names(call) == 1 || span_equals(word_last_name(call), word_last_name(name)) ||
          string_starts_with(word_last_name(call).start, "new("));
}

// What every call passes for a parameter: the start of an expression, -1 for nothing, or -2 if they differ.
static int find_argument(const Writer *writer, int parameter) {
  const Syntax *program = writer->source->program;
  const Word *words = writer->words;
  int name = syntax_function_name(program, words[parameter].function), found = -2, calls = 0;
  if (name < 0) return -2;
  bool is_initialiser = writer->source->constructor->class.start && word_count_names(&words[name]) == 2 &&
                        span_equals(word_first_name(&words[name]), writer->source->constructor->class);
  int position = (parameter - words[parameter].parent - 1) / 2 + has_colon(&words[name]);
  for (int i = 1; i < (int)program->words.count; i++) {
    if (!is_call_of(&words[i], &words[name], is_initialiser)) continue;
    bool passes_self = has_colon(&words[i]) || (is_initialiser && word_count_names(&words[i]) == 1);
    int argument = argument_at(writer, i, position - passes_self);
    // The top level makes its own objects again, so its calls count only for lack of others.
    int weight = words[i].function < 0 ? 1 : 2;
    if (weight > calls) found = argument, calls = weight;
    if (weight == calls && found != -2 && !are_spelled_alike(writer, found, argument)) found = -2;
  }
  return found;
}

// NOLINTBEGIN(misc-no-recursion): MAX_DEPTH bounds it
static bool write_expression(Writer *writer, int start, int depth);

static bool write_local(Writer *writer, int declaration, int depth) {
  const InitializerSource *source = writer->source;
  const Word *word = &writer->words[declaration];
  if (word->function < 0 &&
      source->is_captured(source->program->files.items[word->file].path, word->span, source->context)) {
    writer->initializer->reads_variables = true;
    text_add(&writer->locals, "local ");
    add_span(&writer->locals, word->span);
    text_add(&writer->locals, " ");
    add_span(&writer->body, word->span);
    return true;
  }
  const Member *member = member_holding(writer, declaration);
  Span field = member ? word_last_name(&writer->words[member->word])
                      : source->former_field(word->span, source->context);
  if (field.start) {
    writer->initializer->reads_table = true;
    text_add(&writer->body, "_table.");
    add_span(&writer->body, field);
    return true;
  }
  bool is_parameter = word->parent >= 0 && word_is(&writer->words[word->parent], "(");
  bool has_value = word->value > declaration && !word_is(word - 1, "for");
  int value = is_parameter ? find_argument(writer, declaration) : has_value ? word->value : -2;
  if (value == -1) text_add(&writer->body, "(nil)");
  return value == -1 || (value >= 0 && write_expression(writer, value, depth + 1));
}

static bool is_pure_call(const Word *word) {
  const char *name = word->span.start;
  return word->kind == WORD_PATH &&
         (word_is(word, "vec2") || word_is(word, "vec3") || word_is(word, "vec4") ||
          (string_starts_with(name, "math.") && !string_starts_with(name, "math.random")));
}

static bool is_momentary(const Writer *writer, const Word *word, int declaration) {
  const Syntax *program = writer->source->program;
  if (declaration < 0 && (word_is(word, "app.time") || word_is(word, "app.frame") ||
                          string_starts_with(word->span.start, "input.")))
    return true;
  for (int at = syntax_uses(program, name_hash(word_last_name(word))).first_assignment; at >= 0;
       at = writer->words[at].next_assignment) {
    const Word *target = &writer->words[at];
    if (target->function >= 0 && target->kind == WORD_PATH && !target->is_declaration &&
        target->hash == word->hash && syntax_declaration(program, at, word_first_name(target)) == declaration)
      return true;
  }
  return false;
}

static bool write_word(Writer *writer, int at, int start, int depth) {
  const Word *word = &writer->words[at];
  bool is_called = word_is(word + 1, "(") || word_is(word + 1, "{") || word[1].kind == WORD_STRING;
  bool is_callable = word_has_names(word) || word_is(word, ")") || word_is(word, "]");
  if (word_is(word, "function") || (is_called && is_callable && !is_pure_call(word)))
    writer->initializer->is_pure = false;
  Span name = word_first_name(word), own = writer->source->constructor->variable;
  int declaration = word->kind == WORD_PATH ? syntax_declaration(writer->source->program, at, name) : at;
  if (word->kind == WORD_PATH && (declaration < 0 || writer->words[declaration].function < 0))
    writer->initializer->is_momentary |= is_momentary(writer, word, declaration);
  if (word->kind == WORD_PATH && own.start && span_equals(name, own) && declaration < start) {
    writer->initializer->reads_table = true;
    text_add(&writer->body, "_table");
  } else if (declaration >= 0 && declaration < start) {
    if (!write_local(writer, declaration, depth)) return false;
  } else {
    writer->initializer->reads_variables |= declaration < 0;
    add_span(&writer->body, word->span);
    return true;
  }
  add_span(&writer->body, (Span){name.end, word->span.end});
  return true;
}

static bool write_expression(Writer *writer, int start, int depth) {
  if (depth > MAX_DEPTH || writer->body.length > MAX_BYTES) return false;
  text_add(&writer->body, "(");
  for (int at = start, end = syntax_skip_expression(writer->source->program, start); at < end; at++) {
    if (at > start && writer->words[at].span.start > writer->words[at - 1].span.end)
      text_add(&writer->body, " ");
    if (!write_word(writer, at, start, depth)) return false;
  }
  text_add(&writer->body, ")");
  return true;
}
// NOLINTEND(misc-no-recursion)

bool initializer_write(const InitializerSource *source, const Member *member, Initializer *initializer) {
  *initializer = (Initializer){.is_pure = true};
  Writer writer = {source, source->program->words.items, member, initializer, {0}, {0}};
  const Word *word = &writer.words[member->word];
  text_add(&writer.locals, "");
  bool written = word->value > member->word && write_expression(&writer, word->value, 0);
  if (written)
    text_addf(&initializer->code, "%sreturn function(_table) return %s end", writer.locals.chars,
              writer.body.chars);
  free(writer.body.chars);
  free(writer.locals.chars);
  return written;
}
