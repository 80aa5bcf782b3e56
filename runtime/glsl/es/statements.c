#include "glsl/es/private.h"

static void read_block(Translator *translator) {
  while (!at_end(translator) && !sees(translator, "}")) es_read_statement(translator);
  take(translator, "}");
}

// WebGL allows no comma between void calls, so a statement of several parts becomes several statements.
static void read_expressions(Translator *translator) {
  size_t first = translator->at;
  es_read_assignment(translator);
  bool has_parts = translator->at > first && sees(translator, ",");
  while (has_parts && sees(translator, ",")) {
    translator->changes[advance(translator)].instead = ";";
    es_read_assignment(translator);
  }
  if (take(translator, ";") && has_parts) es_surround(translator, first, translator->at - 1, "{ ", " }");
}

// One of the parts in the brackets after `for`, `while` or `if`.
static void read_clause(Translator *translator) {
  if (es_sees_declaration(translator)) {
    es_read_declaration(translator);
    return;
  }
  es_read_sequence(translator);
  take(translator, ";");
}

static void read_controlled(Translator *translator, int clauses) {
  take(translator, "(");
  translator->is_in_brackets = true;
  while (clauses-- > 0) read_clause(translator);
  translator->is_in_brackets = false;
  take(translator, ")");
  es_read_statement(translator);
}

// A label must have the selector's type, and a statement after it.
static void read_switch(Translator *translator) {
  Base base = es_read_sequence(translator).type.base;
  if (!take(translator, "{")) return;
  while (!at_end(translator) && !sees(translator, "}")) {
    if (take(translator, "case")) {
      Expression label = es_read_assignment(translator);
      if (es_is_number(label.type) && label.type.base != base)
        es_surround(translator, label.first, label.last, base == BASE_UINT ? "uint(" : "int(", ")");
    } else if (!take(translator, "default") && !take(translator, ":")) {
      es_read_statement(translator);
    }
  }
  if (strcmp(word_at(translator, translator->at - 1)->text, ":") == 0)
    translator->changes[translator->at - 1].after = " break;";
  take(translator, "}");
}

static void read_jump(Translator *translator) {
  Function *function = translator->function < 0 ? NULL : translator->functions.items + translator->function;
  if (function && sees(translator, "discard")) function->has_effects = true;
  Base base = function ? function->result.base : BASE_UNKNOWN;
  advance(translator);
  Expression value = es_read_sequence(translator);
  es_convert(translator, &value, base);
  take(translator, ";");
}

// Returns false if it sees no statement that has a scope of its own.
static bool read_compound(Translator *translator) {
  if (take(translator, "{")) {
    read_block(translator);
  } else if (take(translator, "if")) {
    read_controlled(translator, 1);
    while (sees(translator, "else") && strcmp(peek(translator, 1), "if") == 0) {
      translator->at += 2;
      read_controlled(translator, 1);
    }
    if (take(translator, "else")) es_read_statement(translator);
  } else if (take(translator, "for")) {
    read_controlled(translator, 3);
  } else if (take(translator, "while")) {
    read_controlled(translator, 1);
  } else if (take(translator, "do")) {
    es_read_statement(translator);
    if (take(translator, "while")) read_controlled(translator, 1);
  } else if (take(translator, "switch")) {
    read_switch(translator);
  } else {
    return false;
  }
  return true;
}

static void read_simple(Translator *translator) {
  size_t first = translator->at;
  if (sees(translator, "precision")) {
    while (!at_end(translator) && !take(translator, ";")) advance(translator);
    es_drop(translator, first, translator->at - 1);
  } else if (translator->function < 0 && take(translator, ";")) {
    es_drop(translator, first, first);
  } else if (glsl_listed("return break continue discard", peek(translator, 0))) {
    read_jump(translator);
  } else if (es_sees_declaration(translator)) {
    es_read_declaration(translator);
  } else {
    read_expressions(translator);
  }
}

void es_read_statement(Translator *translator) {
  size_t first = translator->at, bindings = translator->bindings.count;
  if (++translator->nesting < ES_MAX_NESTING) {
    if (read_compound(translator))
      es_leave_scope(translator, bindings);
    else
      read_simple(translator);
  }
  translator->nesting--;
  if (translator->at == first) advance(translator);
}
