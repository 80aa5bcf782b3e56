#include "formats/lua/edit.h"

#include "formats/lua/lexer.h"

// The substitutions that the alignment shows, and how often each spelling has gone or come for any reason.
typedef struct {
  ARRAY(Rename) candidates;
  Map index, lost, gained;
} Poll;

static void count(Map *map, Span spelling) {
  int *slot = map_slot(map, name_hash(spelling) | 1);
  *slot = *slot < 0 ? 1 : *slot + 1;
}

// Either span may be all zeros, for a word with no counterpart.
static void vote(Poll *poll, Span from, Span to, int old_word, int fresh_word) {
  if (from.start && to.start && span_equals(from, to)) return;
  if (from.start) count(&poll->lost, from);
  if (to.start) count(&poll->gained, to);
  if (!from.start || !to.start) return;
  Rename rename = {from, to, name_hash(from), name_hash(to), old_word, fresh_word, 0};
  int *index = map_slot(&poll->index, (rename.from_hash * 31 + rename.to_hash) | 1);
  if (*index < 0) {
    *index = (int)poll->candidates.count;
    ARRAY_PUSH(poll->candidates, rename);
  }
  poll->candidates.items[*index].votes++;
}

static int compare_votes(const void *left, const void *right) {
  const Rename *a = left, *b = right;
  return a->votes != b->votes ? b->votes - a->votes : a->old_word - b->old_word;
}

// One substitution alone counts only if it is all that has happened to both spellings.
static Renames close_poll(Poll *poll) {
  Renames renames = {0};
  if (poll->candidates.count)
    qsort(poll->candidates.items, poll->candidates.count, sizeof(Rename), compare_votes);
  ARRAY_EACH (rename, poll->candidates) {
    int lost = map_get(&poll->lost, rename->from_hash | 1),
        gained = map_get(&poll->gained, rename->to_hash | 1);
    bool is_meant =
        rename->votes == 1 ? lost + gained <= 3 : 2 * rename->votes >= (lost < gained ? lost : gained);
    if (!is_meant || renames_from(&renames, rename->from_hash) || renames_to(&renames, rename->to_hash))
      continue;
    *map_slot(&renames.by_from, rename->from_hash | 1) = (int)renames.list.count;
    *map_slot(&renames.by_to, rename->to_hash | 1) = (int)renames.list.count;
    ARRAY_PUSH(renames.list, *rename);
  }
  ARRAY_FREE(poll->candidates);
  map_free(&poll->index);
  map_free(&poll->lost);
  map_free(&poll->gained);
  return renames;
}

typedef struct {
  Poll names, paths, strings;
} Polls;

static Span path_of(const Word *word) {
  return word->kind == WORD_PATH || word->kind == WORD_KEY ? word->span : (Span){0};
}

static Span string_of(const Word *word) {
  return word->kind == WORD_STRING ? lexer_inside_quotes((Lexeme){LEXEME_STRING, word->span}) : (Span){0};
}

enum { MAX_NAMES = 16 };

static int split_names(const Word *word, Span names[MAX_NAMES]) {
  int count = 0;
  for (Span name = {0}; count < MAX_NAMES && word_next_name(word, &name);) names[count++] = name;
  return count;
}

static void vote_for_words(Polls *polls, const Edit *edit, int old, int fresh) {
  static const Word NONE = {.kind = WORD_EDGE};
  const Word *a = old < 0 ? &NONE : &edit->old.words.items[old],
             *b = fresh < 0 ? &NONE : &edit->fresh.words.items[fresh];
  vote(&polls->strings, string_of(a), string_of(b), old, fresh);
  Span from[MAX_NAMES], to[MAX_NAMES];
  int i = split_names(a, from), j = split_names(b, to);
  // The names that end both paths are no part of a move, so `x.len` to `player.x.len` speaks of `x`.
  Span old_path = path_of(a), fresh_path = path_of(b);
  while (i > 1 && j > 1 && span_equals(from[i - 1], to[j - 1])) {
    i--, j--;
    old_path.end = from[i - 1].end, fresh_path.end = to[j - 1].end;
  }
  vote(&polls->paths, old_path, fresh_path, old, fresh);
  for (; i > 0 || j > 0; i--, j--)
    vote(&polls->names, i > 0 ? from[i - 1] : (Span){0}, j > 0 ? to[j - 1] : (Span){0}, old, fresh);
}

void edit_compare(Edit *edit) {
  edit->alignment = align_programs(&edit->old, &edit->fresh);
  Polls polls = {0};
  edit->changes_code = edit->old.words.count != edit->fresh.words.count;
  for (int old = 0; old < (int)edit->old.words.count; old++) {
    int fresh = edit->alignment.fresh_of[old];
    bool is_same = fresh >= 0 && edit->old.words.items[old].hash == edit->fresh.words.items[fresh].hash;
    edit->changes_code |= !is_same || fresh != old;
    if (!is_same) vote_for_words(&polls, edit, old, fresh);
  }
  for (int fresh = 0; fresh < (int)edit->fresh.words.count; fresh++)
    if (edit->alignment.old_of[fresh] < 0) vote_for_words(&polls, edit, -1, fresh);
  edit->names = close_poll(&polls.names);
  edit->paths = close_poll(&polls.paths);
  edit->strings = close_poll(&polls.strings);
}

static void renames_free(Renames *renames) {
  ARRAY_FREE(renames->list);
  map_free(&renames->by_from);
  map_free(&renames->by_to);
}

void edit_free(Edit *edit) {
  syntax_free(&edit->old);
  syntax_free(&edit->fresh);
  free(edit->alignment.old_of);
  free(edit->alignment.fresh_of);
  renames_free(&edit->names);
  renames_free(&edit->paths);
  renames_free(&edit->strings);
}

const Rename *renames_from(const Renames *renames, uint64_t old_hash) {
  int index = map_get(&renames->by_from, old_hash | 1);
  return index < 0 ? NULL : &renames->list.items[index];
}

const Rename *renames_to(const Renames *renames, uint64_t fresh_hash) {
  int index = map_get(&renames->by_to, fresh_hash | 1);
  return index < 0 ? NULL : &renames->list.items[index];
}

static int depth_of(const Word *words, int function) {
  int depth = 0;
  for (; function >= 0; function = words[function].function) depth++;
  return depth;
}

// Whether more of a function's names, numbers and strings come from some other old function than from this
// one. Keywords and brackets are left out, since those of a deleted function align with a neighbour's.
static bool is_anothers(const Edit *edit, int old_function, int function) {
  const Word *old = edit->old.words.items, *fresh = edit->fresh.words.items;
  Map shared = {0}; // one less than the count
  int most = -1;
  for (int i = function + 1; i < fresh[function].closer; i++) {
    int counterpart = edit->alignment.old_of[i];
    if (counterpart < 0 || fresh[i].function != function || fresh[i].kind == WORD_SIGN ||
        old[counterpart].hash != fresh[i].hash || old[counterpart].function < 0 ||
        depth_of(old, old[counterpart].function) != depth_of(old, old_function))
      continue;
    int count = ++*map_slot(&shared, (uint64_t)old[counterpart].function);
    if (count > most) most = count;
  }
  int own = map_get(&shared, (uint64_t)old_function);
  map_free(&shared);
  return own < most;
}

// A body that was written anew has only its keyword and its place to go by.
int edit_follow_function(const Edit *edit, int old_function) {
  const Word *old = edit->old.words.items, *fresh = edit->fresh.words.items;
  int keyword = edit->alignment.fresh_of[old_function], best = keyword, best_votes = 0;
  Map votes = {0};
  for (int i = old_function; i <= old[old_function].closer; i++) {
    int counterpart = edit->alignment.fresh_of[i];
    if (counterpart < 0 || (i != old_function && old[i].function != old_function)) continue;
    int function = i == old_function ? counterpart : fresh[counterpart].function;
    // Words that were moved out to a helper, or into the enclosing function, do not take the closure along.
    if (function < 0 || (function != keyword && depth_of(fresh, function) != depth_of(old, old_function)))
      continue;
    int *slot = map_slot(&votes, (uint64_t)function);
    *slot += (*slot < 0) + (i == old_function ? 4 : old[i].hash == fresh[counterpart].hash);
    if (*slot > best_votes) best = function, best_votes = *slot;
  }
  map_free(&votes);
  return best >= 0 && is_anothers(edit, old_function, best) ? -1 : best;
}

bool edit_keeps_expression(const Edit *edit, int fresh_start) {
  int old_start = edit->alignment.old_of[fresh_start],
      length = syntax_skip_expression(&edit->fresh, fresh_start) - fresh_start;
  if (old_start < 0 || syntax_skip_expression(&edit->old, old_start) != old_start + length) return false;
  for (int i = 0; i < length; i++) {
    const Word *a = &edit->old.words.items[old_start + i], *b = &edit->fresh.words.items[fresh_start + i];
    if (a->hash == b->hash) continue;
    const Rename *rename = word_has_names(a) && word_has_names(b)
                               ? renames_from(&edit->names, name_hash(word_last_name(a)))
                               : NULL;
    if (!rename || !span_equals(rename->to, word_last_name(b))) return false;
  }
  return true;
}

#define EACH_ASSIGNMENT(word, program, name)                                                                 \
  for (const Word *(word) = NULL; ((word) = next_assignment(program, name, word));)

static const Word *next_assignment(const Syntax *program, uint64_t name, const Word *last) {
  int next = last ? last->next_assignment : syntax_uses(program, name).first_assignment;
  return next < 0 ? NULL : &program->words.items[next];
}

bool edit_keeps_initial_value(const Edit *edit, uint64_t name) {
  EACH_ASSIGNMENT(word, &edit->fresh, name)
  if ((word->function < 0 || word->kind == WORD_KEY) && word->value >= 0 &&
      !edit_keeps_expression(edit, word->value))
    return false;
  return true;
}

bool edit_keeps_counter(const Edit *edit, uint64_t name, long long *start) {
  int starts = 0, steps = 0;
  EACH_ASSIGNMENT(word, &edit->fresh, name) {
    if (word->value < 0) return false;
    const Word *value = &edit->fresh.words.items[word->value];
    if (value->hash == word->hash && (word_is(value + 1, "+") || word_is(value + 1, "-"))) {
      steps++;
      continue;
    }
    char *end;
    long long number = strtoll(value->span.start, &end, 10);
    if (value->kind != WORD_NUMBER || end != value->span.end || (starts++ && number != *start) ||
        syntax_skip_expression(&edit->fresh, word->value) != word->value + 1 ||
        !edit_keeps_expression(edit, word->value))
      return false;
    *start = number;
  }
  return starts && steps;
}
