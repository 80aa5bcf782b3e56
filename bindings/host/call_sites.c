#include "host/call_sites.h"

#include "base/hash.h"
#include "base/map.h"
#include "base/text.h"
#include "formats/lua/lexer.h"

static const uint64_t BASE = 0x9E3779B97F4A7C15U;

// A call is known by its name and so many tokens on either side. What it is assigned to stands before it, and
// says the most. Calls that stay alike in all of that are paired in the order in which they stand.
typedef struct {
  int before, after;
  bool must_be_alone;
} Context;

static const Context CONTEXTS[] = {{64, 64, true}, {32, 0, true},  {16, 0, true}, {12, 0, true},
                                   {9, 0, true},   {6, 0, true},   {4, 16, true}, {4, 0, true},
                                   {2, 0, true},   {16, 0, false}, {0, 16, true}, {4, 0, false},
                                   {2, 0, false},  {0, 0, false}};

static uint64_t hash_of(Lexeme token) {
  return hash_bytes(0, token.span.start, (size_t)(token.span.end - token.span.start));
}

// A number stands for any other, since numbers are what is edited most.
CallSites call_sites_find(const char *text) {
  CallSites found = {0};
  ARRAY_PUSH(found.sums, 0);
  int line = 1;
  Lexeme token = lexer_first(text), next;
  for (; token.kind != LEXEME_END; token = next) {
    next = lexer_next(token);
    line += string_count_line_ends(text, (size_t)(token.span.start - text));
    text = token.span.start;
    if (token.kind == LEXEME_NAME &&
        (lexer_is(next, "(") || lexer_is(next, "{") || next.kind == LEXEME_STRING))
      ARRAY_PUSH(found.sites, (CallSite){line, (int)found.sums.count - 1, hash_of(token)});
    ARRAY_PUSH(found.sums,
               ARRAY_LAST(found.sums) * BASE + (token.kind == LEXEME_NUMBER ? 1 : hash_of(token)));
  }
  return found;
}

void call_sites_free(CallSites *sites) {
  ARRAY_FREE(sites->sites);
  ARRAY_FREE(sites->sums);
}

int call_sites_at(const CallSites *sites, int line, const char *name, int rank) {
  int count = (int)sites->sites.count, first = 0;
  for (int end = count; first < end;) {
    int middle = (first + end) / 2;
    if (sites->sites.items[middle].line < line)
      first = middle + 1;
    else
      end = middle;
  }
  int best = first < count ? first : count - 1;
  uint64_t wanted = name ? hash_bytes(0, name, strlen(name)) : 0;
  for (int i = first; i < count && sites->sites.items[i].line == line && rank >= 0; i++) {
    if (name && sites->sites.items[i].name != wanted) continue;
    best = i;
    rank--;
  }
  return best;
}

static uint64_t key_of(const CallSites *sites, int index, Context context) {
  int token = sites->sites.items[index].token, count = (int)sites->sums.count - 1;
  int start = token > context.before ? token - context.before : 0;
  int end = token + 1 + context.after < count ? token + 1 + context.after : count;
  uint64_t earlier = sites->sums.items[start];
  for (int i = start; i < end; i++) earlier *= BASE;
  uint64_t stretch = sites->sums.items[end] - earlier;
  return hash_bytes(sites->sites.items[index].name, &stretch, sizeof stretch) | 1;
}

// Maps each key to the first unpaired call that has it. `next` leads from each of those to the following one.
static Map group(const CallSites *sites, const int *partners, Context context, int *next) {
  Map firsts = {0};
  for (int i = (int)sites->sites.count - 1; i >= 0; i--) {
    if (partners[i] >= 0) continue;
    int *first = map_slot(&firsts, key_of(sites, i, context));
    next[i] = *first;
    *first = i;
  }
  return firsts;
}

static int *new_indices(const CallSites *sites) {
  size_t size = (sites->sites.count + 1) * sizeof(int);
  return memset(memory_new(1, size), -1, size);
}

int *call_sites_match(const CallSites *before, const CallSites *after) {
  int *became = new_indices(before), *was = new_indices(after);
  int *next_before = new_indices(before), *next_after = new_indices(after);
  for (const Context *context = CONTEXTS; context < CONTEXTS + COUNT_OF(CONTEXTS); context++) {
    Map old = group(before, became, *context, next_before), new = group(after, was, *context, next_after);
    for (int i = 0; i < (int)before->sites.count; i++) {
      if (became[i] >= 0) continue;
      uint64_t key = key_of(before, i, *context);
      int partner = map_get(&new, key);
      if (partner < 0) continue;
      if (context->must_be_alone &&
          (map_get(&old, key) != i || next_before[i] >= 0 || next_after[partner] >= 0))
        continue;
      became[i] = partner;
      was[partner] = i;
      *map_slot(&new, key) = next_after[partner];
    }
    map_free(&old);
    map_free(&new);
  }
  free(was);
  free(next_before);
  free(next_after);
  return became;
}
