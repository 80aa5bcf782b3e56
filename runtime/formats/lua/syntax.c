#include "formats/lua/syntax.h"

#include "base/text.h"
#include "formats/lua/lexer.h"

static bool is_among(Span span, const char *spaced) {
  size_t length = (size_t)(span.end - span.start);
  if (length == 0 || length > 8) return false;
  for (const char *at = spaced; (at = strchr(at, *span.start)); at++)
    if (at[-1] == ' ' && strncmp(at, span.start, length) == 0 && at[length] == ' ') return true;
  return false;
}

static bool is_sign_among(const Word *word, const char *spaced) {
  return word->kind == WORD_SIGN && is_among(word->span, spaced);
}

bool word_is(const Word *word, const char *text) {
  return *word->span.start == *text && span_equals(word->span, (Span){text, text + strlen(text)});
}

bool word_next_name(const Word *word, Span *name) {
  const char *start = name->end ? name->end : word->span.start;
  if (start >= word->span.end || !word_has_names(word)) return false;
  start += !character_is_in_word(*start);
  *name = (Span){start, string_skip_word(start)};
  return true;
}

Span word_first_name(const Word *word) {
  Span name = {0};
  word_next_name(word, &name);
  return name;
}

Span word_last_name(const Word *word) {
  Span name = {0};
  while (word_next_name(word, &name)) continue;
  return name;
}

int word_count_names(const Word *word) {
  int count = 0;
  for (Span name = {0}; word_next_name(word, &name);) count++;
  return count;
}

NameUses syntax_uses(const Syntax *program, uint64_t name) {
  int index = map_get(&program->uses_index, name | 1);
  return index < 0 ? (NameUses){.first_assignment = -1, .last_declaration = -1} : program->uses.items[index];
}

static NameUses *uses_to_change(Syntax *program, uint64_t name) {
  int *index = map_slot(&program->uses_index, name | 1);
  if (*index < 0) {
    ARRAY_PUSH(program->uses, syntax_uses(program, name));
    *index = (int)program->uses.count - 1;
  }
  return &program->uses.items[*index];
}

static bool starts_field(const char *at) {
  return (*at == '.' || (*at == ':' && at[-1] != ':')) && character_is_in_word(at[1]);
}

// Stretches the lexeme over the rest of its word.
static WordKind read_word(Lexeme *lexeme, bool is_first) {
  static const char KEYWORDS[] =
      " and break do else elseif end false for function goto if in local nil not or "
      "repeat return then true until while ";
  Span *span = &lexeme->span;
  if (lexeme->kind == LEXEME_NUMBER) return WORD_NUMBER;
  if (lexeme->kind == LEXEME_STRING) return WORD_STRING;
  if (lexeme->kind == LEXEME_SIGN &&
      (is_first || span->end > span->start + 1 || !starts_field(span->start))) {
    span->end += strchr("<>~", *span->start) && *span->end == '=';
    return WORD_SIGN;
  }
  if (lexeme->kind == LEXEME_NAME && is_among(*span, KEYWORDS)) return WORD_SIGN;
  span->end = string_skip_word(span->end);
  while (starts_field(span->end)) span->end = string_skip_word(span->end + 1);
  return lexeme->kind == LEXEME_NAME ? WORD_PATH : WORD_FIELDS;
}

static void add_word(Syntax *program, WordKind kind, Span span, int line) {
  uint64_t hash = name_hash(kind == WORD_STRING ? lexer_inside_quotes((Lexeme){LEXEME_STRING, span}) : span);
  int file = (int)program->files.count - 1;
  ARRAY_PUSH(program->words, (Word){span, hash, file, line, -1, -1, -1, -1, -1, -1, kind, false, false});
}

static void read_words(Syntax *program, const char *text) {
  int line = 1;
  add_word(program, WORD_EDGE, (Span){text, text}, line);
  for (Lexeme lexeme = lexer_first(text); lexeme.kind != LEXEME_END; lexeme = lexer_next(lexeme)) {
    WordKind kind = read_word(&lexeme, lexeme.span.start == text);
    for (; text < lexeme.span.start; text++) line += *text == '\n';
    add_word(program, kind, lexeme.span, line);
  }
  add_word(program, WORD_EDGE, (Span){text, text}, line);
}

static void find_nesting(Word *words, int first, int last) {
  int open = -1, function = -1;
  for (int i = first + 1; i < last; i++) {
    Word *word = &words[i];
    if (open >= 0 && is_sign_among(word, " ) ] } end until ")) {
      words[open].closer = i;
      function = words[open].function;
      open = words[open].parent;
    }
    word->parent = open;
    word->function = function;
    if (word->kind == WORD_PATH && open >= 0 && word_is(&words[open], "{") && word_is(word + 1, "="))
      word->kind = WORD_KEY;
    if (!is_sign_among(word, " ( [ { function if do repeat ")) continue;
    word->closer = last - 1;
    open = i;
    if (word_is(word, "function")) function = i;
  }
}

static bool is_suffix(const Word *word) {
  return word->kind == WORD_FIELDS || word->kind == WORD_STRING || is_sign_among(word, " ( [ { ");
}

static int skip_word(const Word *words, int at) {
  if (words[at].kind == WORD_EDGE) return at;
  return (words[at].kind == WORD_SIGN && words[at].closer > at ? words[at].closer : at) + 1;
}

int syntax_skip_expression(const Syntax *program, int start) {
  static const char OPERATORS[] = " + - * / % ^ .. < > <= >= == ~= ~ & | # and or not ";
  const Word *words = program->words.items;
  int at = start;
  do {
    while (is_sign_among(&words[at], OPERATORS)) at++;
    bool takes_suffixes = words[at].kind == WORD_PATH || word_is(&words[at], "(");
    at = skip_word(words, at);
    while (takes_suffixes && is_suffix(&words[at])) at = skip_word(words, at);
  } while (is_sign_among(&words[at], OPERATORS) && !is_sign_among(&words[at], " # not "));
  return at;
}

static void declare(Syntax *program, int at, int scope_end) {
  Word *word = &program->words.items[at];
  NameUses *uses = uses_to_change(program, word->hash);
  word->is_declaration = true;
  word->closer = scope_end;
  word->earlier = uses->last_declaration;
  uses->last_declaration = at;
}

static void declare_list(Syntax *program, int at, int scope_end) {
  const Word *words = program->words.items;
  for (; words[at].kind == WORD_PATH; at++) {
    declare(program, at++, scope_end);
    if (word_is(&words[at], "<") && (word_is(&words[at + 1], "const") || word_is(&words[at + 1], "close")) &&
        words[at + 2].kind == WORD_SIGN)
      at += 3;
    if (!word_is(&words[at], ",")) return;
  }
}

static void find_declarations(Syntax *program, int at, int last) {
  const Word *words = program->words.items, *word = &words[at];
  if (word_is(word, "local")) {
    int scope_end = word->parent < 0 ? last : words[word->parent].closer;
    declare_list(program, at + 1 + word_is(word + 1, "function"), scope_end);
  } else if (word_is(word, "for")) {
    int body = at;
    while (body < last && !word_is(&words[body], "do")) body = skip_word(words, body);
    declare_list(program, at + 1, words[body].closer);
  } else if (word_is(word, "(") && word->parent >= at - 2 && word->parent >= 0 &&
             word->parent == word->function) {
    declare_list(program, at + 1, words[word->parent].closer);
  }
}

static void assign(Syntax *program, int target, int value) {
  Word *word = &program->words.items[target];
  if (!word_has_names(word) || word->is_assigned) return; // a second entry would make the chain a ring
  NameUses *uses = uses_to_change(program, name_hash(word_last_name(word)));
  word->is_assigned = true;
  word->value = value;
  word->next_assignment = uses->first_assignment;
  uses->first_assignment = target;
  uses->assignments++;
}

// The word before the target of an assignment that ends at `end`.
static int before_target(const Word *words, int end) {
  int at = end, parent = words[end].parent;
  while (words[at].kind != WORD_EDGE && (words[at].kind != WORD_PATH || words[at].parent != parent)) at--;
  return words[at].kind == WORD_EDGE ? at : at - 1;
}

static void find_assignments(Syntax *program, int equals) {
  enum { MAX_TARGETS = 200 };
  const Word *words = program->words.items;
  int targets[MAX_TARGETS], count = 0, parent = words[equals].parent;
  bool is_in_table = parent >= 0 && word_is(&words[parent], "{");
  for (int at = equals; count < MAX_TARGETS && (at == equals || word_is(&words[at], ","));) {
    at -= word_is(&words[at - 1], ">") && at > 4 ? 4 : 1; // an attribute
    targets[count++] = at;
    at = is_in_table ? equals - 1 : before_target(words, at);
  }
  for (int value = equals + 1; count > 0;) {
    assign(program, targets[--count], value);
    int end = value < 0 || count == 0 ? equals : syntax_skip_expression(program, value);
    value = word_is(&words[end], ",") ? end + 1 : -1;
  }
}

static void count_uses(Syntax *program, const Word *word) {
  if (word->kind == WORD_STRING) uses_to_change(program, word->hash)->as_string++;
  for (Span name = {0}; word_next_name(word, &name);) {
    NameUses *uses = uses_to_change(program, name_hash(name));
    bool is_variable = word->kind == WORD_PATH && name.start == word->span.start;
    uses->as_variable += is_variable;
    uses->as_field += !is_variable;
    const Word *after = name.end == word->span.end && word_is(word + 1, "[")
                            ? &program->words.items[word[1].closer + 1]
                            : NULL;
    uses->is_filled_lazily |=
        after && (word_is(after, "or") || (word_is(word - 1, "not") && word_is(after, "then")));
  }
}

void syntax_add_file(Syntax *program, const char *path, const char *text) {
  int first = (int)program->words.count;
  ARRAY_PUSH(program->files, (SourceFile){path, text});
  read_words(program, text);
  int last = (int)program->words.count - 1;
  find_nesting(program->words.items, first, last);
  for (int i = first + 1; i < last; i++) {
    const Word *word = &program->words.items[i];
    count_uses(program, word);
    if (word->kind != WORD_SIGN) continue;
    find_declarations(program, i, last);
    if (word_is(word, "=")) find_assignments(program, i);
    if (word_is(word, "function") && word[1].kind == WORD_PATH) assign(program, i + 1, i);
  }
}

void syntax_free(Syntax *program) {
  ARRAY_FREE(program->files);
  ARRAY_FREE(program->words);
  ARRAY_FREE(program->uses);
  map_free(&program->uses_index);
}

// A local is not yet in scope in its own value, unless it is a `local function`.
static bool is_in_scope(const Syntax *program, int declaration, int at) {
  const Word *word = &program->words.items[declaration];
  if (declaration > at || word->closer < at) return false;
  return word->value < declaration || at == declaration || at >= syntax_skip_expression(program, word->value);
}

int syntax_declaration(const Syntax *program, int at, Span name) {
  int declaration = syntax_uses(program, name_hash(name)).last_declaration;
  while (declaration >= 0 && !is_in_scope(program, declaration, at))
    declaration = program->words.items[declaration].earlier;
  return declaration;
}

int syntax_function_name(const Syntax *program, int function) {
  const Word *words = program->words.items;
  if (function < 0) return -1;
  if (words[function + 1].kind == WORD_PATH) return function + 1;
  return function > 2 && words[function - 2].value == function ? function - 2 : -1;
}
