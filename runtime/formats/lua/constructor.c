#include "formats/lua/constructor.h"

static bool name_is(Span name, const char *text) {
  return span_equals(name, (Span){text, text + strlen(text)});
}

static bool is_initialiser(const Syntax *program, int function) {
  static const char *const NAMES[] = {"new",        "init",       "_init",  "__init",
                                      "initialize", "initialise", "create", "constructor"};
  int name = syntax_function_name(program, function);
  for (size_t i = 0; name >= 0 && i < COUNT_OF(NAMES); i++)
    if (name_is(word_last_name(&program->words.items[name]), NAMES[i])) return true;
  return false;
}

// The braces in `{}` or `setmetatable({}, ...)`, or -1.
static int braces_of(const Word *words, int value) {
  if (value < 0) return -1;
  if (word_is(&words[value], "setmetatable") && word_is(&words[value + 1], "(")) value += 2;
  if (words[value].kind == WORD_PATH && word_is(&words[value + 1], "or")) value += 2;
  return word_is(&words[value], "{") ? value : -1;
}

static bool is_returned(const Word *words, int declaration) {
  for (int i = declaration; i < words[declaration].closer; i++)
    if (word_is(&words[i], "return") &&
        words[i + (word_is(&words[i + 1], "setmetatable") ? 3 : 1)].hash == words[declaration].hash)
      return true;
  return false;
}

// The anchor of the constructor that an assignment such as `self.x = 0` belongs to, or -1. One under a
// condition belongs to none.
static int anchor_of_assignment(const Syntax *program, int at) {
  const Word *words = program->words.items, *word = &words[at];
  if (word->kind != WORD_PATH || word_count_names(word) != 2) return -1;
  int declaration = syntax_declaration(program, at, word_first_name(word));
  if (declaration < 0 || words[declaration].value < 0) {
    bool is_self = name_is(word_first_name(word), "self") ||
                   (declaration >= 0 && words[declaration].function == word->function);
    return is_self && word->parent == word->function && is_initialiser(program, word->function)
               ? word->function
               : -1;
  }
  if (words[declaration].parent != word->parent) return -1;
  int value = words[declaration].value, braces = braces_of(words, value);
  if (braces >= 0) return braces;
  return word_is(&words[value + 1], "(") && is_returned(words, declaration) ? declaration : -1;
}

static int compare_members(const void *left, const void *right) {
  const Member *a = left, *b = right;
  return a->constructor != b->constructor ? a->constructor - b->constructor : a->word - b->word;
}

static Span find_class(const Syntax *program, int anchor) {
  const Word *words = program->words.items, *word = &words[anchor];
  bool fills_self = word_is(word, "function");
  if (word_is(word, "{") && anchor > 2 && word_is(word - 2, "setmetatable") &&
      words[word->closer + 1].kind != WORD_EDGE) {
    const Word *class = &words[word->closer + 2];
    if (class->kind == WORD_PATH && word_count_names(class) == 1 && !word_is(class, "self"))
      return class->span;
    fills_self = true;
  }
  int name = syntax_function_name(program, word_is(word, "function") ? anchor : word->function);
  bool is_method = name >= 0 && word_count_names(&words[name]) == 2;
  return is_method && (fills_self || word->is_declaration) ? word_first_name(&words[name]) : (Span){0};
}

static Constructor describe(const Syntax *program, int anchor, const Member *members, int count) {
  const Word *words = program->words.items;
  Constructor constructor = {anchor, {0}, find_class(program, anchor), members, count};
  for (int at = anchor - 2; at > 0 && at >= anchor - 6; at--)
    if (words[at].is_declaration && braces_of(words, words[at].value) == anchor)
      constructor.variable = words[at].span;
  if (count && words[members[count - 1].word].kind == WORD_PATH)
    constructor.variable = word_first_name(&words[members[count - 1].word]);
  return constructor;
}

Constructors constructors_find(const Syntax *program) {
  Constructors all = {0};
  const Word *words = program->words.items;
  for (int i = 0; i < (int)program->words.count; i++) {
    if (!words[i].is_assigned || words[i].value < 0 || words[i].function < 0) continue;
    int anchor = words[i].kind == WORD_KEY ? words[i].parent : anchor_of_assignment(program, i);
    if (anchor >= 0) ARRAY_PUSH(all.members, (Member){anchor, i, name_hash(word_last_name(&words[i]))});
  }
  if (all.members.count) qsort(all.members.items, all.members.count, sizeof(Member), compare_members);
  size_t next = 0;
  for (int i = 0; i < (int)program->words.count; i++) {
    size_t first = next;
    while (next < all.members.count && all.members.items[next].constructor == i) next++;
    bool is_empty = word_is(&words[i], "function")
                        ? is_initialiser(program, i)
                        : words[i].function >= 0 && word_is(&words[i], "{") && words[i].closer == i + 1;
    if (next > first || is_empty)
      ARRAY_PUSH(all.list,
                 describe(program, i, next > first ? all.members.items + first : NULL, (int)(next - first)));
  }
  return all;
}

void constructors_free(Constructors *constructors) {
  ARRAY_FREE(constructors->list);
  ARRAY_FREE(constructors->members);
}

static int compare_anchors(const void *anchor, const void *constructor) {
  return *(const int *)anchor - ((const Constructor *)constructor)->anchor;
}

const Constructor *constructors_at(const Constructors *constructors, int anchor) {
  if (!constructors->list.count) return NULL;
  return bsearch(&anchor, constructors->list.items, constructors->list.count, sizeof(Constructor),
                 compare_anchors);
}

const Member *constructor_member(const Constructor *constructor, uint64_t name) {
  for (int i = 0; i < constructor->count; i++)
    if (constructor->members[i].name == name) return &constructor->members[i];
  return NULL;
}

// Takes the names before the word, back to the start of its line or its block.
static void add_names_before(Map *names, const Word *words, int at) {
  for (int i = at - 1; words[i].kind != WORD_EDGE && words[i].line == words[at].line; i--) {
    if (word_is(&words[i], "then") || word_is(&words[i], "do") || word_is(&words[i], ";") ||
        word_is(&words[i], "}"))
      return;
    for (Span name = {0}; word_next_name(&words[i], &name);) *map_slot(names, name_hash(name) | 1) = 1;
  }
}

Map constructor_neighbours(const Syntax *program, const Constructor *constructor) {
  const Word *words = program->words.items;
  Map names = {0};
  add_names_before(&names, words, constructor->anchor);
  int function = words[constructor->anchor].function, name = syntax_function_name(program, function);
  for (int i = 1; i < (int)program->words.count; i++) {
    if (words[i].kind != WORD_PATH) continue;
    bool is_stored = constructor->variable.start && words[i].function == function &&
                     span_equals(words[i].span, constructor->variable);
    bool is_call = name >= 0 && i != name && word_is(&words[i + 1], "(") &&
                   span_equals(word_last_name(&words[i]), word_last_name(&words[name]));
    if (is_stored || is_call) add_names_before(&names, words, i);
  }
  return names;
}
