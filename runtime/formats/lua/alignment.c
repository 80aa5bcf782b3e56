// After Heckel's diff: runs of words that occur once on each side are anchors, and the links spread from
// them.
#include "formats/lua/alignment.h"

typedef struct {
  const Word *words;
  int count;
  int *links;
} Side;

typedef struct {
  Side old, fresh;
} Aligner;

static Side side_of(const Syntax *program) {
  size_t count = program->words.count;
  int *links = memset(memory_resize(NULL, count + 1, sizeof(int)), 0xFF, (count + 1) * sizeof(int));
  return (Side){program->words.items, (int)count, links};
}

static bool are_equal(const Word *a, const Word *b) { return a->hash == b->hash && a->kind == b->kind; }

// What is left of a word when names and literals are ignored.
static uint64_t outline_of(const Word *word) {
  if (word_has_names(word)) return WORD_PATH;
  return word->kind == WORD_SIGN ? word->hash : word->kind;
}

static bool are_free(const Aligner *aligner, int old, int fresh) {
  return old >= 0 && fresh >= 0 && old < aligner->old.count && fresh < aligner->fresh.count &&
         aligner->old.links[old] < 0 && aligner->fresh.links[fresh] < 0;
}

static void link_words(const Aligner *aligner, int old, int fresh) {
  aligner->old.links[old] = fresh;
  aligner->fresh.links[fresh] = old;
}

static void spread(const Aligner *aligner, int old, int fresh, int step, bool loosely) {
  for (; are_free(aligner, old, fresh); old += step, fresh += step) {
    const Word *a = &aligner->old.words[old], *b = &aligner->fresh.words[fresh];
    if (a->kind == WORD_EDGE || (loosely ? outline_of(a) != outline_of(b) : !are_equal(a, b))) return;
    link_words(aligner, old, fresh);
  }
}

enum { REPEATED = INT32_MAX };

// 0 unless all of the run's words are free.
static uint64_t hash_run(const Side *side, int start, int length, bool loosely) {
  uint64_t hash = 0;
  for (int i = start; i < start + length; i++) {
    if (i >= side->count || side->links[i] >= 0 || side->words[i].kind == WORD_EDGE) return 0;
    hash = (hash << 7 | hash >> 57) * 0x9E3779B97F4A7C15 +
           (loosely ? outline_of(&side->words[i]) : side->words[i].hash);
  }
  return hash | 1;
}

static Map index_runs(const Side *side, int length, bool loosely) {
  Map runs = {0};
  for (int i = 0; i < side->count; i++) {
    uint64_t hash = hash_run(side, i, length, loosely);
    int *slot = hash ? map_slot(&runs, hash) : NULL;
    if (slot) *slot = *slot < 0 ? i : REPEATED;
  }
  return runs;
}

static void link_unique_runs(const Aligner *aligner, int length, bool loosely) {
  Map old_runs = index_runs(&aligner->old, length, loosely),
      fresh_runs = index_runs(&aligner->fresh, length, loosely);
  for (int fresh = 0; fresh < aligner->fresh.count; fresh++) {
    uint64_t hash = hash_run(&aligner->fresh, fresh, length, loosely);
    int old = hash ? map_get(&old_runs, hash) : -1;
    if (old < 0 || old == REPEATED || map_get(&fresh_runs, hash) != fresh) continue;
    spread(aligner, old, fresh, 1, loosely);
    spread(aligner, old - 1, fresh - 1, -1, loosely);
  }
  map_free(&old_runs);
  map_free(&fresh_runs);
}

static int score_of(const Word *a, const Word *b) {
  if (a->kind == WORD_EDGE || outline_of(a) != outline_of(b)) return -1;
  if (are_equal(a, b)) return a->kind == WORD_SIGN ? 2 : 6;
  return word_has_names(a) && span_equals(word_last_name(a), word_last_name(b)) ? 3 : 1;
}

// The best common subsequence of two gaps, by dynamic programming.
static void link_gaps(const Aligner *aligner, int old, int rows, int fresh, int columns) {
  enum { MAX_CELLS = 1 << 18 };
  if (rows == 0 || columns == 0) return;
  if (rows > MAX_CELLS / columns) {
    spread(aligner, old, fresh, 1, true);
    spread(aligner, old + rows - 1, fresh + columns - 1, -1, true);
    return;
  }
  const Word *a = aligner->old.words + old, *b = aligner->fresh.words + fresh;
  int stride = columns + 1, *best = memory_new((size_t)(rows + 1) * (size_t)stride, sizeof *best);
  for (int i = rows - 1; i >= 0; i--)
    for (int j = columns - 1; j >= 0; j--) {
      int *cell = &best[i * stride + j], linked = cell[stride + 1] + score_of(&a[i], &b[j]);
      *cell = cell[1] > cell[stride] ? cell[1] : cell[stride];
      if (linked > *cell) *cell = linked;
    }
  for (int i = 0, j = 0; i < rows && j < columns;) {
    const int *cell = &best[i * stride + j];
    if (*cell == cell[stride + 1] + score_of(&a[i], &b[j]))
      link_words(aligner, old + i++, fresh + j++);
    else if (*cell == cell[stride])
      i++;
    else
      j++;
  }
  free(best);
}

static int gap_length(const Side *side, int start, int step) {
  int at = start;
  while (at >= 0 && at < side->count && side->links[at] < 0 && side->words[at].kind != WORD_EDGE) at += step;
  return (at - start) * step;
}

// Compares the gaps that follow, or precede, each pair of counterparts.
static void link_all_gaps(const Aligner *aligner, int step) {
  for (int fresh = 0; fresh < aligner->fresh.count; fresh++) {
    int old = aligner->fresh.links[fresh];
    if (old < 0) continue;
    int rows = gap_length(&aligner->old, old + step, step),
        columns = gap_length(&aligner->fresh, fresh + step, step);
    link_gaps(aligner, step > 0 ? old + 1 : old - rows, rows, step > 0 ? fresh + 1 : fresh - columns,
              columns);
    if (step > 0) fresh += columns;
  }
}

static int end_of_file(const Side *side, int start) {
  do start++;
  while (side->words[start].kind != WORD_EDGE);
  return start;
}

static bool are_runs_equal(const Word *a, const Word *b, int count) {
  int equal = 0;
  while (equal < count && are_equal(&a[equal], &b[equal])) equal++;
  return equal == count;
}

// Links the edges of files with the same path, and all their words if those have not changed.
static void link_files(const Aligner *aligner, const Syntax *old_program, const Syntax *fresh_program) {
  Map starts = {0};
  for (int old = 0; old < aligner->old.count; old = end_of_file(&aligner->old, old) + 1)
    *map_slot(&starts, hash_string(0, old_program->files.items[aligner->old.words[old].file].path) | 1) = old;
  for (int fresh = 0, end; fresh < aligner->fresh.count; fresh = end + 1) {
    end = end_of_file(&aligner->fresh, fresh);
    int old = map_get(&starts,
                      hash_string(0, fresh_program->files.items[aligner->fresh.words[fresh].file].path) | 1);
    if (old < 0) continue;
    int old_end = end_of_file(&aligner->old, old);
    link_words(aligner, old, fresh);
    link_words(aligner, old_end, end);
    if (old_end - old == end - fresh &&
        are_runs_equal(aligner->old.words + old, aligner->fresh.words + fresh, end - fresh))
      spread(aligner, old + 1, fresh + 1, 1, false);
  }
  map_free(&starts);
}

Alignment align_programs(const Syntax *old, const Syntax *fresh) {
  Aligner aligner = {side_of(old), side_of(fresh)};
  link_files(&aligner, old, fresh);
  link_unique_runs(&aligner, 24, false);
  link_unique_runs(&aligner, 8, false);
  link_unique_runs(&aligner, 16, true);
  link_unique_runs(&aligner, 5, false);
  link_all_gaps(&aligner, 1);
  link_all_gaps(&aligner, -1);
  link_unique_runs(&aligner, 3, false);
  link_unique_runs(&aligner, 6, true);
  return (Alignment){aligner.fresh.links, aligner.old.links};
}
