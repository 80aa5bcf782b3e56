// Expands macros, so that the rewriter sees what they declare and compute. A macro that depends on the
// driver's extensions is left to the driver, and so are all of them once one is at fault.
#include "base/map.h"
#include "glsl/private.h"

#include <stdio.h>

enum { MAX_STEPS = 1 << 21, MAX_NESTING = 128, MAX_PARAMETERS = 256, MAX_PASTED_LENGTH = 1024 };
enum { MAX_CONDITION_STEPS = 2048, MAX_CONDITION_MACROS = 128 };

// A #define or an #undef.
typedef struct {
  const Token *line, *end;
  int earlier; // the one before it for the same name, or -1
  bool busy;   // its expansion is being read
} Definition;

typedef struct {
  Token token;
  bool inert;         // it names a macro, but came from that macro's own expansion
  Definition *closes; // not a token, but the end of this one's expansion
} Item;

typedef ARRAY(Item) Items;
typedef ARRAY(Items) Arguments;

typedef struct {
  GlslSource *source, *result;
  ARRAY(Definition) definitions;
  Map last, current; // from a name to one of those
  Map left;          // the names that the driver expands
  size_t definitions_read, steps;
  int nesting;
  bool leaves_all, failed;
  Definition *met; // in a condition, where each definition is taken from its name; otherwise NULL
} Expander;

static const Token *line_end(const GlslSource *source, const Token *token) {
  const Token *end = source->tokens.items + source->tokens.count;
  for (token++; token < end && !token->starts_line;) token++;
  return token;
}

static bool is_definition(const Token *line, const Token *end) {
  return end - line > 2 && glsl_listed("define undef", line[1].word->text) && token_is_identifier(line + 2);
}

static bool is_conditional(const Token *line) {
  return glsl_listed("if ifdef ifndef elif else endif", line[1].word->text);
}

static bool is_left(const Expander *expander, const Word *name) {
  return expander->leaves_all || map_get(&expander->left, (uintptr_t)name) >= 0;
}

// The driver needs every macro that its conditions name, and every macro that those name in turn.
static void find_definitions(Expander *expander) {
  const Tokens *tokens = &expander->source->tokens;
  ARRAY(const Token *) needed = {0};
  ARRAY_EACH (line, *tokens) {
    if (!line->in_directive || !line->starts_line) continue;
    const Token *end = line_end(expander->source, line);
    if (is_definition(line, end)) {
      int *last = map_slot(&expander->last, (uintptr_t)line[2].word);
      ARRAY_PUSH(expander->definitions, (Definition){.line = line, .end = end, .earlier = *last});
      *last = (int)expander->definitions.count - 1;
      if (line->branch) ARRAY_PUSH(needed, line + 2);
    } else {
      for (const Token *token = line + 2; token < end; token++) ARRAY_PUSH(needed, token);
    }
  }
  while (needed.count) {
    const Token *name = needed.items[--needed.count];
    expander->leaves_all |= token_is(name, "##"); // it may paste any name together
    if (is_left(expander, name->word)) continue;
    *map_slot(&expander->left, (uintptr_t)name->word) = 1;
    for (int i = map_get(&expander->last, (uintptr_t)name->word); i >= 0;) {
      const Definition *definition = expander->definitions.items + i;
      for (const Token *token = definition->line + 3; token < definition->end; token++)
        ARRAY_PUSH(needed, token);
      i = definition->earlier;
    }
  }
  ARRAY_FREE(needed);
}

static Token carried_over(const Expander *expander, Token token) {
  token.word = glsl_word(expander->result, token.word->text);
  token.word->mentioned = true;
  return token;
}

static void read_directive(Expander *expander, const Token *line) {
  const Token *end = line_end(expander->source, line);
  if (is_definition(line, end)) {
    int index = (int)expander->definitions_read++;
    if (!is_left(expander, line[2].word)) {
      *map_slot(&expander->current, (uintptr_t)line[2].word) = token_is(line + 1, "define") ? index : -1;
      return;
    }
  }
  Tokens copy = {0};
  for (const Token *token = line; token < end; token++) ARRAY_PUSH(copy, carried_over(expander, *token));
  Error unused; // the source's conditionals are known to pair up
  if (is_definition(line, end))
    glsl_read_definition(expander->result, copy.items, copy.count);
  else if (is_conditional(line))
    glsl_read_conditional(expander->result, copy.items, copy.count, &unused);
  else
    glsl_keep_tokens(expander->result, copy.items, copy.count);
  ARRAY_FREE(copy);
}

static bool would_join(const char *left, const char *right) {
  char last = left[strlen(left) - 1];
  if (last == '/') return *right == '/' || *right == '*';
  return last == '+' || last == '-' ? *right == last
                                    : character_is_in_word(last) && character_is_in_word(*right);
}

// The driver would count the lines of the rewritten text.
static Word *with_place(const Expander *expander, const Token *token) {
  if (!glsl_listed("__LINE__ __FILE__", token->word->text)) return token->word;
  char number[16];
  snprintf(number, sizeof number, "%d", token_is(token, "__LINE__") ? token->place.line : 0);
  return glsl_word(expander->result, number);
}

static void write_code(Expander *expander, Token token) {
  token.word = with_place(expander, &token);
  const Tokens *written = &expander->result->tokens;
  const Token *before = written->count ? &ARRAY_LAST(*written) : NULL;
  token.starts_line = !before || before->in_directive || before->place.file != token.place.file ||
                      before->place.line != token.place.line;
  token.spaced |= before && would_join(before->word->text, token.word->text);
  token = carried_over(expander, token);
  glsl_keep_tokens(expander->result, &token, 1);
}

// What is still to be read: `stack` from its top, then the source's own tokens from `at` to `end`.
typedef struct {
  Items stack;
  const Token *at, *end;
} Input;

static void close_expansions(Input *input) {
  while (input->stack.count && ARRAY_LAST(input->stack).closes)
    input->stack.items[--input->stack.count].closes->busy = false;
}

static Definition *meet_definition(Expander *expander, const Word *name) {
  if (glsl_is_defined(expander->source, name) != TRUTH_YES) return NULL;
  int *index = map_slot(&expander->current, (uintptr_t)name);
  if (*index >= 0) return expander->met + *index;
  if (expander->definitions_read == MAX_CONDITION_MACROS) return expander->failed = true, NULL;
  const Token *tokens = expander->source->tokens.items;
  *index = (int)expander->definitions_read++;
  expander->met[*index] =
      (Definition){.line = tokens + name->macro.body - 3, .end = tokens + name->macro.body_end};
  return expander->met + *index;
}

static Definition *definition_of(Expander *expander, const Word *name) {
  if (expander->met) return meet_definition(expander, name);
  int index = map_get(&expander->current, (uintptr_t)name);
  return index < 0 ? NULL : expander->definitions.items + index;
}

// Returns false at the end.
static bool take_item(Expander *expander, Input *input, Item *item) {
  close_expansions(input);
  for (; !input->stack.count && input->at < input->end && input->at->in_directive;
       input->at = line_end(expander->source, input->at))
    read_directive(expander, input->at);
  if (expander->failed || (!input->stack.count && input->at == input->end)) return false;
  *item = input->stack.count ? input->stack.items[--input->stack.count] : (Item){.token = *input->at++};
  const Definition *definition = definition_of(expander, item->token.word);
  item->inert |= definition && definition->busy;
  return true;
}

static bool bracket_follows(Input *input) {
  close_expansions(input);
  if (input->stack.count) return token_is(&ARRAY_LAST(input->stack).token, "(");
  return input->at < input->end && token_is(input->at, "(");
}

static void push_counted(Expander *expander, Items *items, Item item) {
  expander->failed |= ++expander->steps > MAX_STEPS;
  ARRAY_PUSH(*items, item);
}

static Arguments read_arguments(Expander *expander, Input *input, const Token *name) {
  Arguments arguments = {0};
  Item item;
  for (int open = 0; take_item(expander, input, &item) && item.token.branch == name->branch;) {
    bool starts_argument = open == 0 || (open == 1 && token_is(&item.token, ","));
    open += token_is(&item.token, "(") - token_is(&item.token, ")");
    if (!open) return arguments;
    if (starts_argument)
      ARRAY_PUSH(arguments, (Items){0});
    else
      push_counted(expander, &ARRAY_LAST(arguments), item);
  }
  expander->failed = true;
  return arguments;
}

static bool has_parameters(const Definition *definition) {
  const Token *bracket = definition->line + 3;
  return bracket < definition->end && token_is(bracket, "(") && !bracket->spaced;
}

// The first token after the parameters, or NULL where they do not suit the arguments.
static const Token *match_parameters(const Definition *definition, const Arguments *arguments) {
  const Token *at = definition->line + 4;
  if (at < definition->end && token_is(at, ")"))
    return arguments->count == 1 && !arguments->items[0].count ? at + 1 : NULL;
  for (size_t i = 1; i <= arguments->count && i <= MAX_PARAMETERS; i++, at += 2) {
    if (definition->end - at < 2 || !token_is_identifier(at)) break;
    if (!token_is(at + 1, ",")) return i == arguments->count && token_is(at + 1, ")") ? at + 2 : NULL;
  }
  return NULL;
}

static const Items *argument_for(const Definition *definition, const Arguments *arguments,
                                 const Token *token) {
  for (size_t i = 0; token_is_identifier(token) && i < arguments->count; i++)
    if (definition->line[4 + 2 * i].word == token->word) return arguments->items + i;
  return NULL;
}

static void expand(Expander *expander, Input *input, Items *out);

static void push_reversed(Items *stack, const Items *items) {
  for (size_t i = items->count; i-- > 0;) ARRAY_PUSH(*stack, items->items[i]);
}

static void expand_argument(Expander *expander, const Items *argument, Items *out) {
  Input input = {0};
  push_reversed(&input.stack, argument);
  expander->failed |= ++expander->nesting > MAX_NESTING;
  expand(expander, &input, out);
  expander->nesting--;
}

// Joins the item at `index` to the one before it.
static void paste(Expander *expander, Items *items, size_t index) {
  Item *left = items->items + index - 1;
  char *text = string_format("%s%s", left->token.word->text, left[1].token.word->text);
  expander->failed |= strlen(text) > MAX_PASTED_LENGTH;
  left->token.word = glsl_word(expander->source, text);
  left->inert = false;
  free(text);
  ARRAY_REMOVE(*items, index);
}

// The body's tokens take the place of the macro's name, and those of the arguments keep their own.
static Items substitute(Expander *expander, const Definition *definition, const Token *body,
                        const Arguments *arguments, const Token *name) {
  Items out = {0};
  size_t operand = 0; // where the left operand of a ## would start
  for (const Token *token = body; token < definition->end && !expander->failed; token++) {
    expander->failed |= ++expander->steps > MAX_STEPS;
    if (token_is(token, "##")) {
      expander->failed |= token == body || token + 1 == definition->end;
      continue;
    }
    bool is_pasted = token > body && token_is(token - 1, "##");
    const Items *argument = argument_for(definition, arguments, token);
    size_t start = out.count;
    if (!argument)
      ARRAY_PUSH(out, (Item){.token = {.word = token->word, .place = name->place, .branch = name->branch}});
    else if (is_pasted || (token + 1 < definition->end && token_is(token + 1, "##")))
      ARRAY_EACH (item, *argument) push_counted(expander, &out, *item);
    else
      expand_argument(expander, argument, &out);
    if (out.count > start) out.items[start].token.spaced = start ? token->spaced : name->spaced;
    if (!is_pasted) operand = start;
    if (operand < start && start < out.count) paste(expander, &out, start);
  }
  return out;
}

static void replace(Expander *expander, Input *input, Definition *definition, const Token *name) {
  Arguments arguments = {0};
  const Token *body = definition->line + 3;
  if (has_parameters(definition)) {
    arguments = read_arguments(expander, input, name);
    body = match_parameters(definition, &arguments);
  }
  expander->failed |= !body;
  Items replacement = body ? substitute(expander, definition, body, &arguments, name) : (Items){0};
  definition->busy = true;
  ARRAY_PUSH(input->stack, (Item){.closes = definition});
  push_reversed(&input->stack, &replacement);
  ARRAY_FREE(replacement);
  ARRAY_EACH (argument, arguments) ARRAY_FREE(*argument);
  ARRAY_FREE(arguments);
}

// Uses up the input. A NULL `out` is the result.
static void expand(Expander *expander, Input *input, Items *out) {
  bool is_tested = false;
  for (Item item; take_item(expander, input, &item);) {
    item.inert |= is_tested;
    is_tested =
        expander->met && (token_is(&item.token, "defined") || (is_tested && token_is(&item.token, "(")));
    Definition *definition = item.inert ? NULL : definition_of(expander, item.token.word);
    if (definition && (!has_parameters(definition) || bracket_follows(input)))
      replace(expander, input, definition, &item.token);
    else if (out)
      push_counted(expander, out, item);
    else
      write_code(expander, item.token);
  }
  ARRAY_FREE(input->stack);
}

GlslSource *glsl_expand(GlslSource *source, bool leaves_all) {
  GlslSource *result = glsl_new(source->options);
  result->version = source->version;
  result->origin = source->origin;
  ARRAY_EACH (extension, source->extensions) ARRAY_PUSH(result->extensions, *extension);
  if (!source->tokens.count) return result;
  Expander expander = {.source = source, .result = result, .leaves_all = leaves_all};
  find_definitions(&expander);
  expand(&expander, &(Input){.at = source->tokens.items, .end = &ARRAY_LAST(source->tokens) + 1}, NULL);
  ARRAY_FREE(expander.definitions);
  map_free(&expander.last);
  map_free(&expander.current);
  map_free(&expander.left);
  if (!expander.failed) return result;
  glsl_free(result);
  return glsl_expand(source, true);
}

Tokens glsl_expand_condition(GlslSource *source, const Token *tokens, size_t count) {
  Definition met[MAX_CONDITION_MACROS];
  Expander expander = {
      .source = source, .result = source, .steps = MAX_STEPS - MAX_CONDITION_STEPS, .met = met};
  Input input = {0};
  Items items = {0};
  while (count-- > 0) ARRAY_PUSH(input.stack, (Item){.token = tokens[count]});
  expand(&expander, &input, &items);
  Tokens expanded = {0};
  for (size_t i = 0; i < items.count && !expander.failed; i++) {
    ARRAY_PUSH(expanded, items.items[i].token);
    ARRAY_LAST(expanded).word = with_place(&expander, &items.items[i].token);
  }
  ARRAY_FREE(items);
  map_free(&expander.current);
  return expanded;
}
