// Finds each value and statement that can be watched, numbers them line by line, and wraps each in a call.
#include "glsl/rewrite/instrument.h"

#include "base/hash.h"

#include <stdio.h>

enum { MAX_STRUCT_WATCHES = 64 };

typedef enum {
  FORM_VALUE,      // the tokens are an expression, which `type` converts unless that is NULL
  FORM_ASSIGNMENT, // they assign to `target`
  FORM_POSTFIX,    // they step `target` up or down
  FORM_AFTER,      // `target` is read after the last of them, or before main() where that is NULL
  FORM_STATEMENT,  // they are a whole statement
} Form;

typedef struct {
  Form form;
  GlslWatchKind kind;
  const Token *at; // gives the line, and the order within it
  const Token *first, *last, *type;
  Value target;
  size_t number;
} Site;

typedef struct {
  Instrument *instrument;
  Rewrite *rewrite;
  WatchPurpose purpose;
  ARRAY(Site) sites; // the inner before the outer
  Map compared;      // the words that stand beside < or >
  int *struct_sizes; // in watches, by declaration; 0 for anything that cannot be watched
} Watcher;

static const Token *last_token(const Watcher *watcher) {
  return &ARRAY_LAST(watcher->rewrite->source->tokens);
}

// Reading it a second time must change nothing.
static bool is_pure(const Token *first, const Token *last) {
  for (const Token *token = first; token <= last; token++)
    if (glsl_listed("++ -- = += -= *= /= %= <<= >>= &= |= ^=", token->word->text) ||
        (token->word->use.is_function && !glsl_is_ours(token->word) && token < last &&
         token_is(token + 1, "(")))
      return false;
  return true;
}

static int size_of(const Watcher *watcher, const Value *value) {
  if (value->dimensions) return 0;
  if (value->shape.scalar) return value->shape.columns;
  return value->declaration && value->declaration->structure
             ? watcher->struct_sizes[value->declaration->structure - 1]
             : 0;
}

static const Declaration *next_member(const Watcher *watcher, const Declaration *after) {
  return after < &ARRAY_LAST(watcher->rewrite->declarations) && after[1].kind == DECLARES_MEMBER ? after + 1
                                                                                                 : NULL;
}

// A function cannot return a struct that holds a sampler. Arrays among the members are left out.
static void define_struct_watch(Watcher *watcher, const Declaration *structure) {
  const Token *end = structure->last;
  while (end < last_token(watcher) && !token_is(end, ";")) end++;
  const char *name = structure->name->word->text;
  Text text = {0};
  text_addf(&text, " %s " OURS "watch(%s " OURS "v, int " OURS "n) {", name, name);
  int size = 0;
  bool is_plain = true;
  for (const Declaration *member = structure; (member = next_member(watcher, member));) {
    Value value = glsl_declared_value(watcher->rewrite, member, NULL);
    int own = size_of(watcher, &value);
    is_plain &= member->name->branch == structure->name->branch && (own || value.shape.scalar);
    if (own)
      text_addf(&text, " " OURS "watch(" OURS "v.%s, " OURS "n + %d);", member->name->word->text, size);
    size += own;
  }
  text_add(&text, " return " OURS "v; }");
  if (!is_plain || size > MAX_STRUCT_WATCHES) size = 0;
  size ? glsl_append(watcher->rewrite, end, text.chars) : free(text.chars);
  watcher->struct_sizes[structure - watcher->rewrite->declarations.items] = size;
}

static bool suits_purpose(const Watcher *watcher, const Site *site) {
  if (watcher->purpose == WATCH_ALL) return site->form == FORM_STATEMENT || size_of(watcher, &site->target);
  Shape shape = site->target.shape;
  return shape.scalar == SCALAR_FLOAT && shape.columns == 1 && !site->target.dimensions &&
         (site->form == FORM_VALUE ||
          (site->form == FORM_ASSIGNMENT && is_pure(site->target.first, site->target.last)));
}

static void add_site(Watcher *watcher, Site site) {
  bool is_whole = !site.last || (site.first <= site.last && site.first->branch == site.last->branch);
  if (site.at->place.file && is_whole && suits_purpose(watcher, &site)) ARRAY_PUSH(watcher->sites, site);
}

// Only a call that is a loop's whole condition could be taken for a statement, and just one `;` precedes
// that.
static bool is_in_loop_header(const Token *name) {
  int open = 0;
  for (const Token *token = name - 2;
       token_is(name - 1, ";") && token->depth && !glsl_listed("; { }", token->word->text); token--)
    if ((open += token_is(token, "(") - token_is(token, ")")) > 0) return true;
  return false;
}

static bool follows_label(const Token *name) {
  const Token *token = name - 2;
  if (!token_is(name - 1, ":")) return false;
  while (token->depth && !glsl_listed("? ; { } case default", token->word->text)) token--;
  return glsl_listed("case default", token->word->text);
}

// The `;` where a call is a statement by itself, or NULL.
static const Token *end_of_call_statement(const Watcher *watcher, const Token *name) {
  const Token *end = last_token(watcher);
  if (name == end || !name->depth || !token_is(name + 1, "(") ||
      !(glsl_listed("; { } ) else do", name[-1].word->text) || follows_label(name)))
    return NULL;
  const Token *after = glsl_closing_bracket(name + 1, end) + 1;
  return after <= end && token_is(after, ";") && !is_in_loop_header(name) ? after : NULL;
}

static void add_declaration(Watcher *watcher, const Declaration *declaration, Site site) {
  const Token *equals = declaration->initialiser;
  if (declaration->kind == DECLARES_PARAMETER) {
    site = (Site){FORM_AFTER,       WATCH_ARGUMENT,   site.at,
                  declaration->end, declaration->end, .target = site.target};
    if (declaration->end && declaration->storage != STORAGE_OUT) add_site(watcher, site);
  } else if (!equals || glsl_is_marked(equals) || declaration->storage == STORAGE_UNIFORM) {
    return;
  } else if (!declaration->name->depth) {
    if (!equals->branch) add_site(watcher, (Site){FORM_AFTER, site.kind, site.at, .target = site.target});
  } else if (declaration->storage == STORAGE_NONE && !token_is(equals + 1, "{")) {
    add_site(watcher, (Site){FORM_VALUE, site.kind, site.at, equals + 1, declaration->last, declaration->type,
                             site.target, 0});
  } else if (declaration->end && !declaration->in_loop_header) {
    add_site(watcher, (Site){FORM_AFTER, site.kind, site.at, declaration->end, declaration->end,
                             .target = site.target});
  }
}

// A dialect's main() lies on the user's last line, and ends by copying a variable of its own.
static bool is_added(const Token *equals, const Token *last) {
  return glsl_is_marked(equals) || (last == equals + 1 && glsl_is_ours(last->word));
}

static void add_write(Watcher *watcher, const Write *write) {
  const Value *target = &write->target;
  if (!target->first || !target->last || glsl_is_ours(target->first->word) || glsl_is_ours(write->function))
    return;
  const Declaration *declaration = target->declaration;
  bool counts = declaration && declaration->in_loop_header && write->in_loop_header;
  Site site = {FORM_ASSIGNMENT, counts ? WATCH_COUNTER : WATCH_ASSIGNMENT,
               target->first,   write->first,
               write->last,     .target = *target};
  if (write->kind == WRITE_DECLARATION) {
    if (declaration) add_declaration(watcher, declaration, site);
  } else if (write->kind == WRITE_ARGUMENT) {
    site.form = FORM_AFTER;
    site.first = site.last = end_of_call_statement(watcher, write->first);
    if (site.last && is_pure(target->first, target->last)) add_site(watcher, site);
  } else if (write->kind == WRITE_POSTFIX) {
    site.form = FORM_POSTFIX;
    if (target->shape.columns == 1) add_site(watcher, site);
  } else if (target->last == write->last || !is_added(target->last + 1, write->last)) {
    add_site(watcher, site);
  }
}

static const Token *end_of_statement(const Watcher *watcher, const Token *at) {
  while (at < last_token(watcher) && !token_is(at, ";")) at++;
  return at;
}

static void add_statement(Watcher *watcher, const Token *token, const Declaration *function) {
  const char *word = token->word->text;
  if (token == last_token(watcher) || (token_is(token, "return") && token_is(token + 1, OURS "result")))
    return;
  if (glsl_listed("if while switch", word) && token_is(token + 1, "(")) {
    const Token *close = glsl_closing_bracket(token + 1, last_token(watcher));
    bool declares = close > token + 3 && token_is_identifier(token + 2) && token_is_identifier(token + 3);
    Value truth = {.shape = {token_is(token, "switch") ? SCALAR_INTEGER : SCALAR_BOOL, 1, 1},
                   .first = token,
                   .last = token};
    if (!declares)
      add_site(watcher, (Site){FORM_VALUE, WATCH_CONDITION, token, token + 2, close - 1, .target = truth});
  } else if (token_is(token, "return") && !token_is(token + 1, ";")) {
    Value result = glsl_declared_value(watcher->rewrite, function, NULL);
    result.first = result.last = token;
    add_site(watcher, (Site){FORM_VALUE, WATCH_RETURN, token, token + 1, end_of_statement(watcher, token) - 1,
                             function->type, result, 0});
  } else if (glsl_listed("return break continue discard", word) ||
             (token->word->use.is_function && !glsl_is_ours(token->word) &&
              end_of_call_statement(watcher, token))) {
    add_site(watcher, (Site){FORM_STATEMENT, WATCH_VISIT, token, token, end_of_statement(watcher, token),
                             .number = 0});
  }
}

static void add_statements(Watcher *watcher) {
  ARRAY_EACH (function, watcher->rewrite->declarations) {
    if (function->kind != DECLARES_FUNCTION || !function->end || glsl_is_ours(function->name->word)) continue;
    if (watcher->purpose == WATCH_ALL && function->name->place.file)
      ARRAY_PUSH(watcher->sites,
                 (Site){FORM_AFTER, WATCH_VISIT, function->name, function->end, function->end, .number = 0});
    for (const Token *token = function->end + 1; token <= last_token(watcher) && token->depth; token++)
      if (!token->in_directive && token_is_identifier(token)) add_statement(watcher, token, function);
  }
}

static void find_compared(Watcher *watcher) {
  const Tokens *tokens = &watcher->rewrite->source->tokens;
  for (size_t i = 1; i + 1 < tokens->count; i++) {
    if (!glsl_listed("< > <= >=", tokens->items[i].word->text)) continue;
    *map_slot(&watcher->compared, (uintptr_t)tokens->items[i - 1].word) = 1;
    *map_slot(&watcher->compared, (uintptr_t)tokens->items[i + 1].word) = 1;
  }
}

static void list_watches(Watcher *watcher, GlslWatch watch, const Value *value) {
  if (value->shape.scalar) {
    Scalar scalar = value->shape.scalar;
    watch.scalar = scalar == SCALAR_FLOAT  ? WATCHES_FLOATS
                   : scalar == SCALAR_BOOL ? WATCHES_BOOLEANS
                                           : WATCHES_INTEGERS;
    watch.rows = value->shape.rows;
    for (watch.columns = value->shape.columns; watch.column < watch.columns; watch.column++)
      ARRAY_PUSH(watcher->instrument->watches, watch);
    return;
  }
  const Declaration *member = watcher->rewrite->declarations.items + value->declaration->structure - 1;
  size_t length = strlen(watch.name);
  while ((member = next_member(watcher, member))) {
    Value part = glsl_declared_value(watcher->rewrite, member, NULL);
    if (length + 2 < sizeof watch.name) {
      watch.name[length] = '.';
      glsl_write_watch_name(member->name, member->name, watch.name + length + 1,
                            sizeof watch.name - length - 1);
    }
    if (size_of(watcher, &part)) list_watches(watcher, watch, &part);
  }
}

static void number_site(Watcher *watcher, Site *site) {
  GlslWatches *watches = &watcher->instrument->watches;
  GlslWatch watch = {{site->at->place.file, site->at->place.line}, site->kind, .name = ""};
  site->number = watches->count + 1;
  if (site->kind == WATCH_VISIT) {
    ARRAY_PUSH(*watches, watch);
    return;
  }
  glsl_write_watch_name(site->target.first, site->target.last, watch.name, sizeof watch.name);
  if (watcher->purpose == WATCH_TO_HEAL) watch.suspect = glsl_find_suspect(site->first, site->last);
  watch.is_compared =
      site->target.first == site->target.last && map_get(&watcher->compared, (uintptr_t)site->at->word) >= 0;
  list_watches(watcher, watch, &site->target);
}

static int compare_places(const void *left, const void *right) {
  const Site *a = *(Site *const *)left, *b = *(Site *const *)right;
  int order = strcmp(a->at->place.file, b->at->place.file);
  if (!order) order = (a->at->place.line > b->at->place.line) - (a->at->place.line < b->at->place.line);
  return order ? order : a->at != b->at ? (a->at > b->at) - (a->at < b->at) : (a > b) - (a < b);
}

static void number_sites(Watcher *watcher) {
  size_t count = watcher->sites.count;
  Site **in_order = memory_new(count, sizeof(Site *));
  for (size_t i = 0; i < count; i++) in_order[i] = watcher->sites.items + i;
  qsort(in_order, count, sizeof(Site *), compare_places);
  for (size_t i = 0; i < count; i++) number_site(watcher, in_order[i]);
  free(in_order);
  Map earlier = {0};
  ARRAY_EACH (watch, watcher->instrument->watches) {
    uint64_t place = hash_string((uint64_t)watch->place.line, watch->place.file);
    watch->namesakes = ++*map_slot(&earlier, hash_string(place, watch->name) | 1);
  }
  map_free(&earlier);
}

// The caller frees it.
static char *spell_target(const Site *site) {
  Text text = {0};
  for (const Token *token = site->target.first; token <= site->target.last; token++)
    text_addf(&text, "%s ", token->word->text);
  return text.chars;
}

static void read_after(Watcher *watcher, const Site *site) {
  char *target = site->kind == WATCH_VISIT ? NULL : spell_target(site);
  char *statement = target ? string_format(" " OURS "watch(%s, %zu);", target, site->number)
                           : string_format(" " OURS "visit(%zu);", site->number);
  free(target);
  if (site->last) {
    glsl_append(watcher->rewrite, site->last, statement);
    return;
  }
  text_add(&watcher->instrument->start, statement);
  free(statement);
}

static void wrap(Watcher *watcher, const Site *site) {
  Text before = {0}, after = {0};
  if (site->form == FORM_STATEMENT) {
    text_addf(&before, "{ " OURS "visit(%zu); ", site->number);
    text_add(&after, " }");
  } else if (site->form == FORM_POSTFIX) {
    text_add(&before, " " OURS "stepped(");
    text_addf(&after, ", %d, %zu)", token_is(site->last, "++") ? 1 : -1, site->number);
  } else {
    bool heals = site->form == FORM_ASSIGNMENT && watcher->purpose == WATCH_TO_HEAL;
    char *target = heals ? spell_target(site) : NULL;
    const char *type = site->type && site->target.shape.scalar ? site->type->word->text : "";
    text_addf(&before, " (%s%s" OURS "watch(%s((", heals ? target : "", heals ? "= " : "", type);
    text_addf(&after, ")), %zu))", site->number);
    free(target);
  }
  glsl_surround(watcher->rewrite, site->first, site->last, before.chars, after.chars);
  free(before.chars);
  free(after.chars);
}

void glsl_place_watches(Instrument *instrument, WatchPurpose purpose) {
  Rewrite *rewrite = &instrument->rewrite;
  Watcher watcher = {instrument, rewrite, purpose,
                     .struct_sizes = memory_new(rewrite->declarations.count, sizeof(int))};
  ARRAY_EACH (structure, rewrite->declarations)
    if (purpose == WATCH_ALL && structure->kind == DECLARES_STRUCT && structure->name && structure->last &&
        !structure->name->depth)
      define_struct_watch(&watcher, structure);
  find_compared(&watcher);
  ARRAY_EACH (write, instrument->writes) add_write(&watcher, write);
  add_statements(&watcher);
  number_sites(&watcher);
  ARRAY_EACH (site, watcher.sites) (site->form == FORM_AFTER ? read_after : wrap)(&watcher, site);
  ARRAY_FREE(watcher.sites);
  map_free(&watcher.compared);
  free(watcher.struct_sizes);
}
