// Reads every expression with the names that are in scope there. It guards what needs guarding, and notes the
// globals that main() comes to read and write. Mistakes are stepped over, for the driver to report.
#include "base/map.h"
#include "glsl/rewrite/values.h"

enum { MAX_NESTING = 200, MAX_OVERLOADS = 64, MAX_LIMIT_TOKENS = 32 };

typedef struct {
  Word *name;
  Value value;
  int depth, hidden; // `hidden` is the binding that the name had before, or -1
  size_t until;      // for a loop's own variable, the position after the loop; otherwise 0
  int branch;
  bool bounds_a_loop;
} Binding;

// A function's use of a global or of another function.
typedef struct {
  Word *name;
  const Token *read_at; // NULL for a write
  int earlier;          // the same function's last one before it, or -1
} Reference;

typedef struct {
  Rewrite *rewrite;
  ARRAY(const Token *) code; // without directives; the last is a sentinel
  size_t *partners;          // the position of what closes each opening bracket
  size_t at, next_declaration, loop_end, header_end;
  int nesting;
  ARRAY(Binding) bindings;
  ARRAY(Reference) references;
  Map scope, functions, last_references; // each from a word to an index
  int *earlier_overloads;                // by declaration
  Word *function;                        // the one being read; main also stands for the globals' initialisers
} Walker;

static const Token *current(const Walker *walker) { return walker->code.items[walker->at]; }
static bool finished(const Walker *walker) { return walker->at + 1 == walker->code.count; }
static bool sees(const Walker *walker, const char *text) { return token_is(current(walker), text); }

static const Token *advance(Walker *walker) {
  const Token *token = current(walker);
  walker->at += !finished(walker);
  return token;
}

static bool take(Walker *walker, const char *text) { return sees(walker, text) && advance(walker); }

static Value spanning(const Walker *walker, Value value, size_t start) {
  value.first = walker->code.items[start];
  value.last = walker->at > start ? walker->code.items[walker->at - 1] : NULL;
  return value;
}

static void refer(Walker *walker, Word *name, const Token *read_at) {
  if (!name) return;
  int *last = map_slot(&walker->last_references, (uintptr_t)walker->function);
  ARRAY_PUSH(walker->references, (Reference){name, read_at, *last});
  *last = (int)walker->references.count - 1;
}

static void note_write(Walker *walker, const Value *target) {
  refer(walker, target->global, NULL);
  if (target->counter) target->counter->limit = NULL;
}

// The expression runs from `first` to the last token read.
static void list_write(Walker *walker, WriteKind kind, Value target, const Token *first, bool value_varies) {
  if (!walker->rewrite->writes) return;
  ARRAY_PUSH(*walker->rewrite->writes,
             (Write){kind, target, first, walker->code.items[walker->at - 1], walker->function,
                     walker->at <= walker->header_end, value_varies});
}

static Value read_assignment(Walker *walker);

static Value read_sequence(Walker *walker) {
  Value value = read_assignment(walker);
  while (take(walker, ",")) value = read_assignment(walker);
  return value;
}

static const Declaration *parameter_of(const Walker *walker, const Declaration *function, int index) {
  const Declaration *end = &ARRAY_LAST(walker->rewrite->declarations) + 1;
  for (const Declaration *at = function + 1; at < end && at->kind == DECLARES_PARAMETER; at++)
    if (at - function > index) return at;
  return NULL;
}

static bool fits_exactly(const Walker *walker, const Declaration *function, const Call *call) {
  for (int i = 0; i < call->count; i++) {
    const Declaration *parameter = parameter_of(walker, function, i);
    if (!shapes_match(glsl_shape_named(parameter->type->word->text), call->arguments[i].shape)) return false;
  }
  return true;
}

// The overload that is called, or one with the same result; NULL where that is in doubt.
static const Declaration *choose_overload(Walker *walker, const Call *call, bool may_be_built_in) {
  const Declaration *chosen = NULL, *all = walker->rewrite->declarations.items;
  bool in_doubt = may_be_built_in;
  int index =
      call->count > GLSL_MAX_ARGUMENTS ? -1 : map_get(&walker->functions, (uintptr_t)call->name->word);
  for (int tried = 0; index >= 0; index = walker->earlier_overloads[index]) {
    const Declaration *function = all + index;
    if (++tried > MAX_OVERLOADS || function->name->branch) return NULL;
    if (parameter_of(walker, function, call->count) ||
        (call->count && !parameter_of(walker, function, call->count - 1)))
      continue;
    if (fits_exactly(walker, function, call)) return function;
    in_doubt |=
        chosen && (chosen->type->word != function->type->word || chosen->dimensions || function->dimensions);
    chosen = function;
  }
  return in_doubt ? NULL : chosen;
}

static Value call_function(Walker *walker, const Call *call) {
  Rewrite *rewrite = walker->rewrite;
  const Word *name = call->name->word;
  bool is_overload = name->use.as_call && spelling_of(rewrite, call->name) != name->text;
  bool is_users = name->use.is_function && (is_overload || !name->use.as_call);
  const Declaration *function = is_users ? choose_overload(walker, call, is_overload) : NULL;
  Value value = function ? glsl_declared_value(rewrite, function, NULL) : (Value){0};
  if (!function && (!is_users || is_overload)) value.shape = glsl_built_in_result(call);
  value.varies = is_users;
  bool may_write = is_users || name->macro.changes ||
                   glsl_listed("modf frexp uaddCarry usubBorrow umulExtended imulExtended", name->text);
  for (int i = 0; may_write && i < call->count && i < GLSL_MAX_ARGUMENTS; i++) {
    Storage storage = function ? parameter_of(walker, function, i)->storage : STORAGE_OTHER;
    if (storage == STORAGE_OUT || storage == STORAGE_OTHER) note_write(walker, &call->arguments[i]);
    if (function && (storage == STORAGE_OUT || storage == STORAGE_OTHER))
      list_write(walker, WRITE_ARGUMENT, call->arguments[i], call->name, false);
  }
  if (is_users) refer(walker, call->name->word, call->name);
  if (token_is(call->name, "smoothstep") && !name->use.declared) glsl_guard_smoothstep(rewrite, call);
  return value;
}

// Starts at the bracket.
static Value read_call(Walker *walker, const Token *name, bool makes_array) {
  Call *call = memory_new(1, sizeof *call); // too large for the stack of a recursive reader
  call->name = name;
  bool varies = false, nonzero = true;
  for (advance(walker); !sees(walker, ")") && (!call->count || take(walker, ",")); call->count++) {
    Value argument = read_assignment(walker);
    if (call->count < GLSL_MAX_ARGUMENTS) call->arguments[call->count] = argument;
    varies |= argument.varies;
    nonzero &= argument.nonzero;
  }
  take(walker, ")");
  Value value = {0};
  size_t structure = name->word->use.last_struct;
  if (structure) {
    value.declaration = walker->rewrite->declarations.items + structure - 1;
  } else if (name->word->role == ROLE_VALUE_TYPE) {
    value.shape = glsl_shape_named(name->word->text);
    value.nonzero = nonzero && value.shape.scalar == SCALAR_FLOAT && value.shape.columns == 1;
  } else {
    value = call_function(walker, call);
  }
  if (makes_array) {
    value.dimensions = 1;
    value.length = glsl_own(walker->rewrite->source, string_format("%d", call->count));
  }
  value.varies |= varies;
  free(call);
  return value;
}

static Value read_name(Walker *walker) {
  const Token *name = advance(walker);
  Word *word = name->word;
  int index = map_get(&walker->scope, (uintptr_t)word);
  size_t after_size = walker->partners[walker->at] + 1;
  bool makes_array = index < 0 && sees(walker, "[") && after_size < walker->code.count &&
                     token_is(walker->code.items[after_size], "(");
  if (makes_array) walker->at = after_size;
  if (sees(walker, "(")) return read_call(walker, name, makes_array);
  Value value = {.global = word};
  if (index >= 0) {
    const Binding *binding = walker->bindings.items + index;
    bool is_sure = !binding->branch || binding->branch == name->branch;
    value = is_sure ? binding->value : (Value){.global = binding->value.global};
  } else if (glsl_built_in_type(word->text)) {
    value.shape = glsl_shape_named(glsl_built_in_type(word->text));
    value.varies = true;
  }
  refer(walker, value.global, name);
  return word->macro.changes ? (Value){.global = value.global} : value;
}

static Value read_primary(Walker *walker) {
  const Word *word = current(walker)->word;
  if (take(walker, "(")) {
    Value value = read_sequence(walker);
    return take(walker, ")") ? value : (Value){0};
  }
  if (word->role == ROLE_NAME || word->role == ROLE_VALUE_TYPE || word->use.is_variable ||
      word->use.is_function)
    return read_name(walker);
  bool is_number = word->role == ROLE_OTHER && strpbrk(word->text, "0123456789");
  return is_number ? glsl_literal_value(advance(walker)->word->text) : (Value){0};
}

static Value read_index(Walker *walker, Value whole) {
  const Token *open = advance(walker);
  Value index = read_sequence(walker);
  if (!sees(walker, "]")) return (Value){0};
  glsl_guard_index(walker->rewrite, &whole, &index, open, advance(walker));
  Value element = glsl_element_value(walker->rewrite, whole);
  element.varies |= index.varies;
  return element;
}

static Value read_member(Walker *walker, Value whole) {
  const Token *name = advance(walker);
  if (take(walker, "(")) return take(walker, ")") ? (Value){.shape = {SCALAR_INTEGER, 1, 1}} : (Value){0};
  Value member = glsl_member_value(walker->rewrite, whole, name);
  if (member.global != whole.global) refer(walker, member.global, name);
  return member;
}

static Value read_postfix(Walker *walker) {
  size_t start = walker->at;
  Value value = read_primary(walker);
  while (walker->at > start) {
    Value operand = spanning(walker, value, start);
    if (sees(walker, "[")) {
      value = read_index(walker, value);
    } else if (take(walker, ".")) {
      value = token_is_identifier(current(walker)) ? read_member(walker, value) : (Value){0};
    } else if (take(walker, "++") || take(walker, "--")) {
      note_write(walker, &value);
      list_write(walker, WRITE_POSTFIX, operand, operand.first, false);
    } else {
      break;
    }
  }
  return value;
}

static Value read_unary(Walker *walker) {
  size_t start = walker->at;
  bool writes = false;
  while (glsl_listed("+ - ! ~ ++ --", current(walker)->word->text))
    writes |= advance(walker)->word->text[1] != '\0';
  size_t operand = walker->at;
  Value value = read_postfix(walker);
  if (writes) note_write(walker, &value);
  if (writes && glsl_listed("++ --", walker->code.items[operand - 1]->word->text))
    list_write(walker, WRITE_ASSIGNMENT, spanning(walker, value, operand), walker->code.items[operand - 1],
               false);
  return spanning(walker, value, start);
}

static Value read_binary(Walker *walker, int lowest) {
  size_t start = walker->at;
  Value value = read_unary(walker);
  for (int level; walker->at > start && (level = glsl_precedence(current(walker)->word->text)) >= lowest;) {
    const char *symbol = advance(walker)->word->text;
    Value right = read_binary(walker, level + 1);
    if (*symbol == '/') glsl_guard_division(walker->rewrite, &value, &right);
    value = spanning(walker, glsl_combined_value(value, symbol, right), start);
  }
  return value;
}

static Value read_choice(Walker *walker, Value condition) {
  Value yes = read_sequence(walker), no = take(walker, ":") ? read_assignment(walker) : (Value){0};
  Value value = yes.shape.scalar >= no.shape.scalar ? yes : no;
  if (!yes.shape.scalar != !no.shape.scalar) value = (Value){0};
  value.varies = condition.varies || yes.varies || no.varies;
  value.nonzero = yes.nonzero && no.nonzero;
  return value;
}

static Value read_assignment(Walker *walker) {
  size_t start = walker->at;
  if (walker->nesting == MAX_NESTING) return spanning(walker, (Value){0}, start);
  walker->nesting++;
  Value value = read_binary(walker, 1);
  if (walker->at > start && take(walker, "?")) {
    value = read_choice(walker, value);
  } else if (walker->at > start &&
             glsl_listed("= += -= *= /= %= <<= >>= &= |= ^=", current(walker)->word->text)) {
    bool divides = token_is(advance(walker), "/=");
    Value right = read_assignment(walker);
    if (divides) glsl_guard_division(walker->rewrite, &value, &right);
    note_write(walker, &value);
    list_write(walker, WRITE_ASSIGNMENT, value, value.first, false);
  }
  walker->nesting--;
  return spanning(walker, value, start);
}

// The position after the statement that starts at `at`.
static size_t statement_end(const Walker *walker, size_t at, int nesting) {
  const Token *const *code = walker->code.items;
  size_t last = walker->code.count - 1;
  if (at >= last || nesting == MAX_NESTING) return last;
  if (token_is(code[at], "do"))
    return statement_end(walker, statement_end(walker, at + 1, nesting + 1), nesting + 1);
  if (glsl_listed("if for while switch", code[at]->word->text)) {
    size_t end = statement_end(walker, walker->partners[at + 1] + 1, nesting + 1);
    bool has_else = token_is(code[at], "if") && token_is(code[end], "else");
    return has_else ? statement_end(walker, end + 1, nesting + 1) : end;
  }
  bool is_block = token_is(code[at], "{");
  while (!is_block && at < last && !glsl_listed("; for", code[at]->word->text)) at++;
  at = walker->partners[at];
  return at < last ? at + 1 : last;
}

// A limit's text no longer means the same once one of its names is hidden.
static void doubt_counters(Walker *walker) {
  ARRAY_EACH (binding, walker->bindings) {
    binding->bounds_a_loop = false;
    if (binding->value.counter) binding->value.counter->limit = NULL;
  }
}

static void bind(Walker *walker, const Declaration *declaration, Value value, int depth) {
  int *slot = map_slot(&walker->scope, (uintptr_t)declaration->name->word);
  if (*slot >= 0 && walker->bindings.items[*slot].bounds_a_loop) doubt_counters(walker);
  size_t until = declaration->in_loop_header ? walker->loop_end : 0;
  ARRAY_PUSH(walker->bindings, (Binding){declaration->name->word, value, depth, *slot, until,
                                         declaration->name->branch, false});
  *slot = (int)walker->bindings.count - 1;
}

static void leave_scopes(Walker *walker) {
  for (; walker->bindings.count; walker->bindings.count--) {
    const Binding *binding = &ARRAY_LAST(walker->bindings);
    bool block_ends = sees(walker, "}") && binding->depth > current(walker)->depth;
    if (!block_ends && !(binding->until && walker->at >= binding->until)) return;
    *map_slot(&walker->scope, (uintptr_t)binding->name) = binding->hidden;
    glsl_settle_counter(walker->rewrite, binding->value.counter);
  }
}

static bool take_step(Walker *walker, const char *name) {
  size_t start = walker->at;
  if (take(walker, "++")
          ? take(walker, name)
          : take(walker, name) && (take(walker, "++") || (take(walker, "+=") && take(walker, "1"))))
    return true;
  walker->at = start;
  return false;
}

// Reads on through the header of a loop that counts up to a constant. Returns NULL for any other loop.
static Counter *read_counter(Walker *walker, const Declaration *variable, const Value *initial) {
  const char *name = variable->name->word->text;
  bool starts_in_range =
      initial->last && initial->first == initial->last && !token_is_identifier(initial->first);
  if (!variable->in_loop_header || !token_is(variable->type, "int") || !starts_in_range || !take(walker, ";"))
    return NULL;
  if (!take(walker, name) || !(take(walker, "<") || take(walker, "<="))) return NULL;
  Value limit = read_binary(walker, glsl_precedence("<") + 1);
  if (limit.varies || limit.shape.scalar != SCALAR_INTEGER || limit.last - limit.first > MAX_LIMIT_TOKENS ||
      !take(walker, ";") || !take_step(walker, name) || !sees(walker, ")"))
    return NULL;
  for (const Token *token = limit.first - 1; token <= limit.last; token++) {
    if (token->in_directive) return NULL;
    int index = map_get(&walker->scope, (uintptr_t)token->word);
    if (index >= 0) walker->bindings.items[index].bounds_a_loop = true;
  }
  return memory_copy(&(Counter){.limit = limit.first, .limit_end = limit.last + 1}, sizeof(Counter));
}

static void read_variable(Walker *walker, const Declaration *declaration) {
  Rewrite *rewrite = walker->rewrite;
  bool is_parameter = declaration->kind == DECLARES_PARAMETER;
  Value value = glsl_declared_value(rewrite, declaration, spelling_of(rewrite, declaration->name));
  if (declaration->in_loop_header && walker->loop_end)
    rewrite->declarations.items[declaration - rewrite->declarations.items].loop_last =
        walker->code.items[walker->loop_end - 1];
  while (sees(walker, "[")) walker->at = walker->partners[walker->at], advance(walker);
  Value initial = declaration->initialiser && take(walker, "=") ? read_assignment(walker) : (Value){0};
  bool is_constant = declaration->storage == STORAGE_CONST && !is_parameter;
  value.varies = !is_constant || initial.varies;
  value.nonzero = is_constant && initial.nonzero;
  if (!is_parameter && !declaration->name->depth) value.global = declaration->name->word;
  if (!is_parameter || declaration->end)
    bind(walker, declaration, value, declaration->name->depth + is_parameter);
  value.first = value.last = declaration->name;
  list_write(walker, WRITE_DECLARATION, value, declaration->name, initial.varies);
  Counter *counter = rewrite->writes ? NULL : read_counter(walker, declaration, &initial);
  if (counter) ARRAY_LAST(walker->bindings).value.counter = counter;
}

// Starts after the name.
static void read_declaration(Walker *walker, const Declaration *declaration) {
  Word *name = declaration->name->word;
  if (declaration->kind == DECLARES_FUNCTION) {
    int index = (int)(declaration - walker->rewrite->declarations.items);
    int *last = map_slot(&walker->functions, (uintptr_t)name);
    walker->earlier_overloads[index] = *last;
    *last = index;
    if (declaration->end) walker->function = name;
    take(walker, "(");
  } else if (declaration->kind == DECLARES_VARIABLE || declaration->kind == DECLARES_PARAMETER) {
    read_variable(walker, declaration);
  }
}

static const Declaration *declared_here(Walker *walker) {
  const Declarations *all = &walker->rewrite->declarations;
  for (; walker->next_declaration < all->count; walker->next_declaration++) {
    const Declaration *declaration = all->items + walker->next_declaration;
    if (declaration->name && declaration->name >= current(walker))
      return declaration->name == current(walker) ? declaration : NULL;
  }
  return NULL;
}

static void read_code(Walker *walker, Word *entry) {
  while (!finished(walker)) {
    leave_scopes(walker);
    size_t start = walker->at;
    const Declaration *declaration = declared_here(walker);
    if (sees(walker, "}") && !current(walker)->depth) walker->function = entry;
    if (sees(walker, "for")) {
      walker->loop_end = statement_end(walker, start, 0);
      walker->header_end = walker->partners[start + 1];
    }
    if (declaration) {
      advance(walker);
      read_declaration(walker, declaration);
    } else if (glsl_listed("if for while switch", current(walker)->word->text)) {
      advance(walker);
      take(walker, "(");
    } else {
      read_assignment(walker);
    }
    if (walker->at == start) advance(walker);
  }
}

static void pair_brackets(Walker *walker) {
  ARRAY(size_t) open = {0};
  walker->partners = memory_new(walker->code.count, sizeof *walker->partners);
  for (size_t i = 0; i < walker->code.count; i++) {
    const char *text = walker->code.items[i]->word->text;
    walker->partners[i] = i;
    if (glsl_listed("( [ {", text)) ARRAY_PUSH(open, i);
    if (glsl_listed(") ] }", text) && open.count) walker->partners[open.items[--open.count]] = i;
  }
  ARRAY_FREE(open);
}

// What the driver's own macros name may be called or written anywhere.
static void follow_references(Walker *walker, Word *entry) {
  ARRAY(Word *) reached = {0};
  ARRAY_PUSH(reached, entry);
  ARRAY_EACH (token, walker->rewrite->source->tokens) {
    if (!token->in_directive || token->word->use.is_written) continue;
    token->word->use.is_written = true;
    ARRAY_PUSH(reached, token->word);
  }
  while (reached.count) {
    int *last = map_slot(&walker->last_references, (uintptr_t)reached.items[--reached.count]);
    for (; *last >= 0; *last = walker->references.items[*last].earlier) {
      const Reference *reference = walker->references.items + *last;
      struct WordUse *use = &reference->name->use;
      use->is_written |= !reference->read_at;
      use->may_be_read |= reference->read_at != NULL;
      if (reference->read_at && !reference->read_at->branch) use->read_at = reference->read_at;
      if (use->is_function) ARRAY_PUSH(reached, reference->name);
    }
  }
  ARRAY_FREE(reached);
}

void glsl_walk(Rewrite *rewrite) {
  Word *entry = glsl_word(rewrite->source, "main");
  Walker walker = {.rewrite = rewrite,
                   .function = entry,
                   .earlier_overloads = memory_new(rewrite->declarations.count, sizeof(int))};
  Token sentinel = {.word = glsl_word(rewrite->source, "")};
  ARRAY_EACH (token, rewrite->source->tokens)
    if (!token->in_directive) ARRAY_PUSH(walker.code, token);
  ARRAY_PUSH(walker.code, &sentinel);
  pair_brackets(&walker);
  read_code(&walker, entry);
  follow_references(&walker, entry);
  ARRAY_EACH (binding, walker.bindings) glsl_settle_counter(rewrite, binding->value.counter);
  ARRAY_FREE(walker.code);
  ARRAY_FREE(walker.bindings);
  ARRAY_FREE(walker.references);
  map_free(&walker.scope);
  map_free(&walker.functions);
  map_free(&walker.last_references);
  free(walker.partners);
  free(walker.earlier_overloads);
}
