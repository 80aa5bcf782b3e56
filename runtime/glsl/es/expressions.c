#include "glsl/es/private.h"

#include <ctype.h>

static Expression ending_here(const Translator *translator, Expression value, size_t first) {
  value.first = first;
  value.last = translator->at > first ? translator->at - 1 : first;
  return value;
}

static void absorb(Expression *whole, const Expression *part) {
  whole->is_constant &= part->is_constant;
  whole->has_effects |= part->has_effects;
}

static void note_write(Translator *translator, Expression *target) {
  if (target->is_shared && translator->function >= 0)
    translator->functions.items[translator->function].has_effects = true;
  *target = (Expression){target->type, target->first, target->last, .has_effects = true};
}

void es_read_brackets(Translator *translator, Type *type) {
  while (sees(translator, "[")) {
    if (type->length)
      es_refuse(translator, translator->at, "arrays of arrays", "use one array, as in a[i * N + j]");
    advance(translator);
    Expression size = sees(translator, "]") ? (Expression){0} : es_read_assignment(translator);
    type->length =
        size.numbers && *size.numbers >= 1 && *size.numbers < 1e6 ? (int)*size.numbers : UNKNOWN_LENGTH;
    take(translator, "]");
  }
}

static Expression construct(Translator *translator, Type type, Expressions *parts) {
  if (type.length) type.length = (int)parts->count;
  Expression result = {.type = type, .is_constant = true};
  for (size_t i = 0; (type.length || type.base == BASE_STRUCT) && i < parts->count; i++)
    es_convert(translator, parts->items + i, es_part_of(translator, type, i).base);
  es_fold_constructor(translator, &result, parts);
  return result;
}

static int cost_of_call(const Function *function, const Expressions *arguments) {
  int total = function->parameters.count == arguments->count ? 0 : -1;
  for (size_t i = 0; total >= 0 && i < arguments->count; i++) {
    int cost = es_cost_of_converting(arguments->items[i].type, function->parameters.items[i]);
    total = cost < 0 ? -1 : total + cost;
  }
  return total;
}

static Expression call(Translator *translator, size_t name, Expressions *arguments) {
  enum { MOST_TRIED = 256 };
  int index = map_get(&translator->overloads, (uintptr_t)word_at(translator, name)), least = 0;
  if (index < 0) return es_call_built_in(translator, name, arguments);
  const Function *best = NULL;
  for (int tried = 0; index >= 0 && tried < MOST_TRIED;
       index = translator->functions.items[index].earlier, tried++) {
    int cost = cost_of_call(translator->functions.items + index, arguments);
    if (cost >= 0 && (!best || cost < least)) best = translator->functions.items + index, least = cost;
  }
  if (!best) return (Expression){0};
  for (size_t i = 0; i < arguments->count; i++)
    es_convert(translator, arguments->items + i, best->parameters.items[i].base);
  if (translator->function >= 0)
    translator->functions.items[translator->function].has_effects |= best->has_effects;
  return (Expression){.type = best->result, .has_effects = best->has_effects};
}

// Starts after the opening bracket.
static Expression read_call(Translator *translator, size_t name, Type constructed) {
  Expressions arguments = {0};
  if (sees(translator, "void")) advance(translator);
  while (!sees(translator, ")") && (!arguments.count || take(translator, ","))) {
    Expression argument = es_read_assignment(translator);
    ARRAY_PUSH(arguments, argument);
  }
  take(translator, ")");
  Expression result =
      constructed.base ? construct(translator, constructed, &arguments) : call(translator, name, &arguments);
  ARRAY_EACH (argument, arguments) absorb(&result, argument);
  ARRAY_FREE(arguments);
  return result;
}

static Expression read_name(Translator *translator) {
  size_t name = advance(translator);
  const Word *word = word_at(translator, name);
  Type type = es_type_named(translator, word);
  if (type.base) es_read_brackets(translator, &type);
  const Binding *binding = es_find(translator, word);
  if (!binding || binding->value.is_shared || sees(translator, "(")) es_note_use(translator, word);
  if (take(translator, "(")) return read_call(translator, name, type);
  if (binding && binding->spelling) translator->changes[name].instead = binding->spelling;
  if (binding && binding->lacking_type) es_check_name(translator, name, binding->lacking_type);
  if (binding) return binding->value;
  es_check_name(translator, name, word);
  return (Expression){.type = es_built_in_variable(word->text),
                      .is_constant = string_starts_with(word->text, "gl_Max"),
                      .is_shared = true};
}

static Base base_of_number(const char *text) {
  if (strpbrk(text, "uU")) return BASE_UINT;
  return !strpbrk(text, "xX") && strpbrk(text, ".eEfF") ? BASE_FLOAT : BASE_INT;
}

static Expression read_primary(Translator *translator) {
  const char *text = peek(translator, 0);
  if (take(translator, "(")) {
    Expression value = es_read_sequence(translator);
    take(translator, ")");
    return value;
  }
  bool is_truth = glsl_listed("true false", text);
  if (!is_truth && !isdigit((unsigned char)text[*text == '.']))
    return character_is_in_word(*text) ? read_name(translator) : (Expression){0};
  Expression literal = {.type = es_vector(is_truth ? BASE_BOOL : base_of_number(text), 1),
                        .is_constant = true};
  if (!is_truth && strpbrk(text, "lL"))
    es_refuse(translator, translator->at, "doubles", "drop the suffix 'lf'");
  es_fold_literal(translator, &literal, text);
  advance(translator);
  return literal;
}

static Expression read_index(Translator *translator, Expression whole) {
  Expression index = es_read_sequence(translator);
  take(translator, "]");
  if (whole.type.base == BASE_SAMPLER && !index.is_constant)
    es_refuse(translator, index.first, "way to choose a sampler by a variable",
              "use a constant index in each branch of an 'if', or one sampler2DArray");
  if (whole.is_color && whole.type.length && !index.is_constant)
    es_refuse(translator, index.first, "way to choose an output by a variable",
              "write each with a constant index");
  whole.type = es_part_of(translator, whole.type, 0);
  whole.numbers = NULL;
  absorb(&whole, &index);
  return whole;
}

static Expression read_length(Translator *translator, Expression whole) {
  take(translator, ")");
  Expression length = {.type = es_vector(BASE_INT, 1), .is_constant = true};
  int size = whole.type.length        ? whole.type.length
             : whole.type.columns > 1 ? whole.type.columns
                                      : whole.type.rows;
  if (size <= 0) return length;
  const char *number = es_format(translator, "%d", size);
  es_fold_literal(translator, &length, number);
  if (whole.has_effects) return length;
  es_drop(translator, whole.first, translator->at - 1);
  translator->changes[whole.first].instead = number;
  return length;
}

static Type type_of_member(Translator *translator, Expression whole, size_t name) {
  const Structure *structure = translator->structures.items + whole.type.structure;
  if (structure->is_flattened) {
    es_drop(translator, whole.first, name - 1);
    translator->changes[name].instead =
        es_format(translator, OURS "%s_x%s", structure->name, word_at(translator, name)->text);
  }
  ARRAY_EACH (member, structure->members)
    if (member->name == word_at(translator, name)) return member->type;
  return (Type){0};
}

static Expression read_member(Translator *translator, Expression whole) {
  size_t name = advance(translator);
  if (take(translator, "(")) return read_length(translator, whole);
  size_t letters = strlen(word_at(translator, name)->text);
  Type part = whole.type.base == BASE_STRUCT ? type_of_member(translator, whole, name)
              : letters <= 4                 ? es_vector(whole.type.base, (int)letters)
                                             : (Type){0};
  if (es_is_number(whole.type) && whole.type.rows == 1) { // only the desktop swizzles a scalar
    es_drop(translator, name - 1, name);
    if (letters > 1)
      es_surround(translator, whole.first, name, es_format(translator, "%s(", es_name_of(translator, part)),
                  ")");
  }
  Expression member = whole;
  member.type = part;
  es_fold_part(translator, &member, &whole, word_at(translator, name)->text);
  return member;
}

static Expression read_postfix(Translator *translator) {
  size_t first = translator->at;
  Expression value = read_primary(translator);
  while (translator->at > first) {
    value = ending_here(translator, value, first);
    if (take(translator, "["))
      value = read_index(translator, value);
    else if (take(translator, "."))
      value = read_member(translator, value);
    else if (take(translator, "++") || take(translator, "--"))
      note_write(translator, &value);
    else
      break;
  }
  return value;
}

static Expression read_unary(Translator *translator) {
  size_t first = translator->at;
  while (glsl_listed("+ - ! ~ ++ --", peek(translator, 0))) advance(translator);
  size_t operand = translator->at;
  Expression value = read_postfix(translator);
  while (operand-- > first) {
    const char *symbol = word_at(translator, operand)->text;
    if (symbol[1])
      note_write(translator, &value);
    else
      es_fold_unary(translator, &value, *symbol);
  }
  return ending_here(translator, value, first);
}

static void convert_alike(Translator *translator, Expression *a, Expression *b) {
  if (!es_is_number(a->type) || !es_is_number(b->type)) return;
  es_convert(translator, a, b->type.base);
  es_convert(translator, b, a->type.base);
}

static Type type_of_operation(Type left, const char *symbol, Type right) {
  if (glsl_listed("< > <= >= == != && || ^^", symbol)) return es_vector(BASE_BOOL, 1);
  if (!left.base || !right.base) return (Type){0};
  if (left.rows == 1 || right.rows == 1)
    return left.rows == 1 && !glsl_listed("<< >>", symbol) ? right : left;
  if (*symbol != '*' || (left.columns == 1 && right.columns == 1)) return left;
  if (left.columns == 1) return es_vector(BASE_FLOAT, right.columns);
  return (Type){.base = BASE_FLOAT, .rows = left.rows, .columns = right.columns};
}

static Expression read_binary(Translator *translator, int lowest) {
  size_t first = translator->at;
  Expression left = read_unary(translator);
  for (int level; translator->at > first && (level = glsl_precedence(peek(translator, 0))) >= lowest;) {
    const char *symbol = word_at(translator, advance(translator))->text;
    Expression right = read_binary(translator, level + 1);
    if (!glsl_listed("<< >>", symbol)) convert_alike(translator, &left, &right);
    Expression result = {.type = type_of_operation(left.type, symbol, right.type), .is_constant = true};
    absorb(&result, &left);
    absorb(&result, &right);
    es_fold_binary(translator, &result, &left, symbol, &right);
    left = ending_here(translator, result, first);
  }
  return left;
}

// WebGL allows `?:` on no struct, so a function chooses. That works out both sides.
static void choose_by_function(Translator *translator, Expression *choice, size_t question, size_t colon) {
  Structure *structure = translator->structures.items + choice->type.structure;
  const char *name = choice->type.name;
  if (!structure->has_picker)
    es_surround(translator, structure->end, structure->end, "",
                es_format(translator, " %s " OURS "pick(bool c, %s a, %s b) { if (c) return a; return b; }",
                          name, name, name));
  structure->has_picker = true;
  translator->changes[question].instead = translator->changes[colon].instead = ",";
  es_surround(translator, choice->first, choice->last, OURS "pick(", ")");
  choice->is_constant = false;
}

static Expression read_choice(Translator *translator, Expression condition) {
  size_t question = advance(translator);
  Expression yes = es_read_sequence(translator);
  if (!sees(translator, ":")) return (Expression){0};
  size_t colon = advance(translator);
  Expression no = es_read_assignment(translator);
  convert_alike(translator, &yes, &no);
  Expression choice = ending_here(translator, (Expression){yes.type, .is_constant = true}, condition.first);
  absorb(&choice, &yes);
  absorb(&choice, &no);
  bool is_struct = yes.type.base == BASE_STRUCT;
  if (yes.type.length || yes.type.base == BASE_VOID ||
      (is_struct && (choice.has_effects || !translator->structures.items[yes.type.structure].end)))
    es_refuse(translator, question, "'?:' for such values", "use 'if' and 'else'");
  else if (is_struct)
    choose_by_function(translator, &choice, question, colon);
  absorb(&choice, &condition);
  return choice;
}

Expression es_read_assignment(Translator *translator) {
  size_t first = translator->at;
  if (translator->nesting >= ES_MAX_NESTING) return ending_here(translator, (Expression){0}, first);
  translator->nesting++;
  Expression value = read_binary(translator, 1);
  if (translator->at > first && sees(translator, "?")) {
    value = read_choice(translator, value);
  } else if (translator->at > first &&
             glsl_listed("= += -= *= /= %= <<= >>= &= |= ^=", peek(translator, 0))) {
    bool shifts = glsl_listed("<<= >>=", word_at(translator, advance(translator))->text);
    Expression right = es_read_assignment(translator);
    if (!shifts) es_convert(translator, &right, value.type.base);
    note_write(translator, &value);
  }
  translator->nesting--;
  return ending_here(translator, value, first);
}

static bool shuns_commas(const Translator *translator, Type type) {
  return type.base == BASE_VOID || type.length ||
         (type.base == BASE_STRUCT && translator->structures.items[type.structure].has_array);
}

Expression es_read_sequence(Translator *translator) {
  size_t first = translator->at;
  Expression value = es_read_assignment(translator);
  while (take(translator, ",")) {
    Expression next = es_read_assignment(translator);
    if (shuns_commas(translator, value.type) || shuns_commas(translator, next.type))
      es_refuse(translator, next.first, "comma operator for arrays or void calls",
                "make them separate statements");
    value = (Expression){next.type, .has_effects = value.has_effects || next.has_effects};
  }
  return ending_here(translator, value, first);
}

// A list in braces becomes a constructor.
static Expression read_list(Translator *translator, Type type) {
  size_t first = advance(translator);
  translator->changes[first].instead =
      es_format(translator, "%s%s(", es_name_of(translator, type), type.length ? "[]" : "");
  Expressions parts = {0};
  translator->nesting++;
  do {
    if (sees(translator, "}") && parts.count) es_drop(translator, translator->at - 1, translator->at - 1);
    if (sees(translator, "}")) break;
    Expression part = es_read_initialiser(translator, es_part_of(translator, type, parts.count));
    ARRAY_PUSH(parts, part);
  } while (take(translator, ","));
  translator->nesting--;
  if (sees(translator, "}")) translator->changes[advance(translator)].instead = ")";
  Expression result = construct(translator, type, &parts);
  ARRAY_EACH (part, parts) absorb(&result, part);
  ARRAY_FREE(parts);
  return ending_here(translator, result, first);
}

Expression es_read_initialiser(Translator *translator, Type type) {
  if (sees(translator, "{") && translator->nesting < ES_MAX_NESTING) return read_list(translator, type);
  Expression value = es_read_assignment(translator);
  es_convert(translator, &value, type.base);
  return value;
}
