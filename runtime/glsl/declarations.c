// Finds the declarations in a source, in one pass and without expanding macros.
#include "glsl/private.h"

enum { MAX_NESTING = 16 };

typedef struct {
  size_t index, hidden; // a struct's, and what its name meant before
} ScopedStruct;

typedef struct {
  GlslSource *source;
  const Token *at, *previous; // `at` skips directives, and rests on `sentinel` at the end
  Token sentinel;
  Declarations found;
  ARRAY(ScopedStruct) structs;
  int nesting;
} Scanner;

static bool finished(const Scanner *scanner) { return scanner->at == &scanner->sentinel; }

static void move_to(Scanner *scanner, size_t index) {
  const Tokens *tokens = &scanner->source->tokens;
  while (index < tokens->count && tokens->items[index].in_directive) index++;
  scanner->at = index < tokens->count ? tokens->items + index : &scanner->sentinel;
}

static const Token *advance(Scanner *scanner) {
  if (finished(scanner)) return scanner->at;
  scanner->previous = scanner->at;
  move_to(scanner, (size_t)(scanner->at - scanner->source->tokens.items) + 1);
  return scanner->previous;
}

static bool sees(const Scanner *scanner, const char *text) { return token_is(scanner->at, text); }

static bool sees_any(const Scanner *scanner, const char *characters) {
  const char *text = scanner->at->word->text;
  return text[0] && !text[1] && strchr(characters, text[0]);
}

static bool take(Scanner *scanner, const char *text) { return sees(scanner, text) && advance(scanner); }

static const Word *meaning(const Scanner *scanner) {
  return glsl_resolve(scanner->source, scanner->at->word);
}

// Stops at `;`, at a bracket that it did not open, or at one of `stops` outside brackets.
static void skip_until(Scanner *scanner, const char *stops) {
  for (int open = 0; !finished(scanner) && !sees(scanner, ";"); advance(scanner)) {
    if (!open && (sees_any(scanner, stops) || sees_any(scanner, ")]}"))) return;
    open += sees_any(scanner, "([{") - sees_any(scanner, ")]}");
  }
}

static int read_dimensions(Scanner *scanner) {
  int count = 0;
  for (; take(scanner, "["); count++) {
    skip_until(scanner, "");
    take(scanner, "]");
  }
  return count;
}

static void read_layout(Scanner *scanner, Declaration *declaration) {
  do {
    if (take(scanner, "location") && take(scanner, "=")) {
      const char *number = meaning(scanner)->text;
      char *end = NULL;
      long location = strtol(number, &end, 0);
      advance(scanner);
      bool plain = end != number && location < 1024 && sees_any(scanner, ",)");
      declaration->location = plain ? (int)location : LOCATION_UNKNOWN;
    }
    skip_until(scanner, ",");
  } while (take(scanner, ","));
  take(scanner, ")");
}

static Storage storage_after(Storage storage, const char *qualifier) {
  static const char *const words[] = {
      [STORAGE_CONST] = "const",     [STORAGE_IN] = "in attribute",
      [STORAGE_OUT] = "out",         [STORAGE_VARYING] = "varying",
      [STORAGE_UNIFORM] = "uniform", [STORAGE_OTHER] = "inout buffer shared subroutine"};
  for (Storage each = STORAGE_CONST; each <= STORAGE_OTHER; each++)
    if (glsl_listed(words[each], qualifier)) return storage && storage != each ? STORAGE_OTHER : each;
  return storage;
}

static void read_qualifiers(Scanner *scanner, Declaration *declaration) {
  while (meaning(scanner)->role == ROLE_QUALIFIER) {
    declaration->storage = storage_after(declaration->storage, meaning(scanner)->text);
    if (token_is(advance(scanner), "layout") && take(scanner, "(")) read_layout(scanner, declaration);
  }
}

static void add(Scanner *scanner, Declaration declaration) {
  ARRAY_PUSH(scanner->found, declaration);
  if (!declaration.name) return;
  // In a function, `MACRO gl_FragColor = ...` is an assignment.
  if (declaration.name->depth && string_starts_with(declaration.name->word->text, "gl_")) return;
  struct WordUse *use = &declaration.name->word->use;
  use->declared = true;
  if (declaration.kind == DECLARES_FUNCTION)
    use->is_function = true;
  else
    use->is_variable = true;
}

static bool can_be_type(const Word *word) { return word->role == ROLE_NAME || word->role == ROLE_VALUE_TYPE; }

static void read_declaration(Scanner *scanner, Declaration declaration);

static void read_members(Scanner *scanner) {
  if (scanner->nesting == MAX_NESTING) return;
  scanner->nesting++;
  while (!finished(scanner) && !take(scanner, "}")) {
    read_declaration(scanner, (Declaration){.kind = DECLARES_MEMBER});
    skip_until(scanner, "");
    if (!sees(scanner, "}")) advance(scanner);
  }
  scanner->nesting--;
}

static void read_struct(Scanner *scanner, Declaration *declaration) {
  Declaration structure = {.kind = DECLARES_STRUCT, .first = declaration->type, .type = declaration->type};
  if (token_is_identifier(scanner->at)) declaration->type = structure.name = advance(scanner);
  if (!take(scanner, "{")) return;
  add(scanner, structure);
  size_t index = scanner->found.count - 1;
  scanner->found.items[index].structure = index + 1;
  read_members(scanner);
  scanner->found.items[index].last = scanner->previous;
  declaration->structure = index + 1;
  if (!structure.name) return;
  ARRAY_PUSH(scanner->structs, (ScopedStruct){index, structure.name->word->use.last_struct});
  structure.name->word->use.last_struct = index + 1;
}

// Leaves the scanner after the type, or returns false.
static bool read_type(Scanner *scanner, Declaration *declaration) {
  declaration->first = scanner->at;
  declaration->location = LOCATION_NONE;
  read_qualifiers(scanner, declaration);
  if (!can_be_type(meaning(scanner))) return false;
  declaration->structure = meaning(scanner)->use.last_struct;
  declaration->type = advance(scanner);
  if (token_is(declaration->type, "struct")) {
    read_struct(scanner, declaration);
  } else if (declaration->storage && take(scanner, "{")) {
    ARRAY_PUSH(scanner->found, (Declaration){.kind = DECLARES_STRUCT,
                                             .storage = declaration->storage,
                                             .first = declaration->first,
                                             .type = declaration->type});
    declaration->storage = STORAGE_OTHER;
    declaration->block = scanner->found.count;
    read_members(scanner);
  }
  declaration->dimensions = read_dimensions(scanner);
  return true;
}

static void read_parameter(Scanner *scanner) {
  Declaration parameter = {.kind = DECLARES_PARAMETER};
  bool typed = read_type(scanner, &parameter) && !token_is(parameter.type, "void");
  if (typed && token_is_identifier(scanner->at)) parameter.name = advance(scanner);
  parameter.dimensions += read_dimensions(scanner);
  bool hidden_by_macro = !sees_any(scanner, ",)");
  skip_until(scanner, ",");
  if (!typed) return;
  parameter.last = scanner->previous;
  if (hidden_by_macro) {
    parameter.storage = STORAGE_OTHER;
    parameter.name = token_is_identifier(parameter.last) ? parameter.last : NULL;
    while (parameter.type < parameter.last && parameter.type->word->role != ROLE_VALUE_TYPE) parameter.type++;
  }
  add(scanner, parameter);
}

static void read_function(Scanner *scanner, Declaration function) {
  function.kind = DECLARES_FUNCTION;
  add(scanner, function);
  size_t first = scanner->found.count;
  do {
    read_parameter(scanner);
  } while (take(scanner, ","));
  if (!take(scanner, ")") || !sees(scanner, "{")) return;
  for (size_t i = first - 1; i < scanner->found.count; i++) scanner->found.items[i].end = scanner->at;
}

static void read_variables(Scanner *scanner, Declaration shared) {
  size_t first = scanner->found.count;
  for (;; shared.name = advance(scanner)) {
    Declaration variable = shared;
    variable.dimensions += read_dimensions(scanner);
    if (sees(scanner, "="))
      variable.initialiser = scanner->at;
    else if (!sees_any(scanner, ",;") && !variable.storage)
      variable.storage = STORAGE_OTHER;
    skip_until(scanner, variable.initialiser ? "," : ",{");
    variable.last = scanner->previous;
    add(scanner, variable);
    if (!take(scanner, ",") || !token_is_identifier(scanner->at)) break;
  }
  if (!sees(scanner, ";")) return;
  for (size_t i = first; i < scanner->found.count; i++) scanner->found.items[i].end = scanner->at;
}

static void read_declaration(Scanner *scanner, Declaration declaration) {
  if (!read_type(scanner, &declaration) || !token_is_identifier(scanner->at)) return;
  bool after_macro = glsl_resolve(scanner->source, declaration.type->word)->macro.changes;
  if (after_macro && (scanner->at->word->role == ROLE_STATEMENT || sees(scanner, "layout"))) return;
  declaration.name = advance(scanner);
  while (token_is_identifier(scanner->at)) { // what seemed the type was a macro, which may be any qualifier
    if (token_is(declaration.name, "uniform")) declaration.storage = STORAGE_UNIFORM;
    if (declaration.storage != STORAGE_UNIFORM) declaration.storage = STORAGE_OTHER;
    declaration.type = declaration.name;
    declaration.name = advance(scanner);
    declaration.structure = 0;
  }
  if (!sees(scanner, "("))
    read_variables(scanner, declaration);
  else if (declaration.name->depth == 0 && take(scanner, "("))
    read_function(scanner, declaration);
}

static void leave_scopes(Scanner *scanner) {
  for (; scanner->structs.count; scanner->structs.count--) {
    const Token *name = scanner->found.items[ARRAY_LAST(scanner->structs).index].name;
    if (name->depth <= scanner->at->depth) return;
    name->word->use.last_struct = ARRAY_LAST(scanner->structs).hidden;
  }
}

static void read_statements(Scanner *scanner) {
  while (!finished(scanner)) {
    leave_scopes(scanner);
    const Token *start = scanner->at;
    Declaration declaration = {.kind = DECLARES_VARIABLE};
    // After anything else, a macro with arguments may have supplied a qualifier.
    if (scanner->previous && !glsl_listed("; { } :", scanner->previous->word->text))
      declaration.storage = STORAGE_OTHER;
    if (take(scanner, "for") && take(scanner, "("))
      declaration = (Declaration){.kind = DECLARES_VARIABLE, .in_loop_header = true};
    if (take(scanner, "precision"))
      skip_until(scanner, "");
    else if (token_is_identifier(scanner->at))
      read_declaration(scanner, declaration);
    if (scanner->at == start) advance(scanner);
  }
}

// Covers what read_statements cannot see: declarations in a macro's body, and names handed to a macro at the
// top level.
static void note_uses(GlslSource *source) {
  bool in_initialiser = false;
  const Token *line = source->tokens.items;
  ARRAY_EACH (token, source->tokens) {
    if (token->starts_line) line = token;
    struct WordUse *use = &token->word->use;
    const Token *before = token == source->tokens.items ? token : token - 1;
    if (!token_is(before, ".")) use->used = true;
    if (token->in_directive) {
      bool follows_type =
          token - line > 3 && before->word->role != ROLE_STATEMENT && token_is_identifier(before);
      if (follows_type && token_is(line + 1, "define")) use->declared = true;
    } else if (token->depth == 0) {
      if (glsl_listed("= ; {", token->word->text)) in_initialiser = token_is(token, "=");
      if (!in_initialiser && token->word->role == ROLE_NAME && !string_starts_with(token->word->text, "gl_"))
        use->declared = true;
    }
  }
}

Declarations glsl_scan(GlslSource *source) {
  for (size_t i = 0; i < source->word_slots; i++)
    if (source->words[i]) source->words[i]->use = (struct WordUse){0};
  Scanner scanner = {.source = source, .sentinel = {.word = glsl_word(source, "")}};
  move_to(&scanner, 0);
  read_statements(&scanner);
  note_uses(source);
  ARRAY_FREE(scanner.structs);
  return scanner.found;
}
