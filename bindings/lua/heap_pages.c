#include "lua/heap_pages.h"

#include "os/address_space.h"

enum { EXACT_BINS = 32, MOST_TRIES = 16, PAGES_COMMITTED_AHEAD = 256 };
// Less than this is soon used again, and fresh pages cost more than copying them does.
enum { PAGES_WORTH_DISCARDING = (32 << 20) / PAGE_BYTES };

void arena_open(Arena *arena, size_t bytes) {
  *arena = (Arena){.reserved = bytes};
  arena->pages = address_space_reserve(&arena->reserved);
  size_t total = arena->reserved / PAGE_BYTES, describing = pages_for(total * sizeof(Page));
  arena->bytes = (char *)arena->pages + describing * PAGE_BYTES;
  arena->page_count = total - describing < UINT32_MAX ? total - describing : UINT32_MAX;
}

void arena_close(Arena *arena) { address_space_release(arena->pages, arena->reserved); }

// Short runs have a bin for each length, and long ones for each doubling.
static int bin_of(size_t length) {
  return length < EXACT_BINS ? (int)length : EXACT_BINS + 63 - __builtin_clzll(length / EXACT_BINS);
}

static void describe(Page *run, size_t length, bool is_free) {
  run[0] = run[length - 1] = (Page){.length = (uint32_t)length, .is_free = is_free};
}

static void add_free(Runs *runs, Page *run, size_t length) {
  describe(run, length, true);
  page_link(&runs->bins[bin_of(length)], run);
  runs->filled_bins |= 1ULL << bin_of(length);
}

static void remove_free(Runs *runs, Page *run) {
  int bin = bin_of(run->length);
  page_unlink(&runs->bins[bin], run);
  if (!runs->bins[bin]) runs->filled_bins &= ~(1ULL << bin);
}

static Page *find_free(const Runs *runs, size_t length) {
  int bin = bin_of(length), tries = 0;
  for (Page *run = runs->bins[bin]; run && tries < MOST_TRIES; run = run->next, tries++)
    if (run->length >= length) return run;
  uint64_t longer = runs->filled_bins >> bin >> 1;
  return longer ? runs->bins[bin + 1 + __builtin_ctzll(longer)] : NULL;
}

// Pages are committed many at a time, with their descriptions, which are copied in whole pages.
static void touch(Arena *arena, size_t top) {
  if (top > arena->touched) arena->touched = top;
  if (top <= arena->committed) return;
  size_t first = arena->committed, wanted = top + PAGES_COMMITTED_AHEAD;
  arena->committed = wanted < arena->page_count ? wanted : arena->page_count;
  address_space_commit(arena->pages, pages_for(arena->committed * sizeof(Page)) * PAGE_BYTES);
  address_space_commit(arena->bytes + first * PAGE_BYTES, (arena->committed - first) * PAGE_BYTES);
}

// Takes the pages at `start`, which is the top or a run, if they are free.
static bool claim(Arena *arena, Page *start, size_t length) {
  Runs *runs = &arena->runs;
  if (start == arena->pages + runs->top) {
    if (length > arena->page_count - runs->top) return false;
    runs->top += length;
    touch(arena, runs->top);
  } else {
    if (!start->is_free || start->length < length) return false;
    remove_free(runs, start);
    if (start->length > length) add_free(runs, start + length, start->length - length);
  }
  runs->used += length;
  return true;
}

Page *arena_take(Arena *arena, size_t length) {
  if (length > arena->page_count) return NULL;
  Page *run = find_free(&arena->runs, length);
  if (!run) run = arena->pages + arena->runs.top;
  if (!claim(arena, run, length)) return NULL;
  describe(run, length, false);
  return run;
}

static void discard(const Arena *arena, const Page *start, size_t length) {
  address_space_discard(page_bytes(arena, start), length * PAGE_BYTES);
}

// The collector lets the heap double between cycles, so that much above the top is kept.
static void trim(Arena *arena) {
  size_t top = arena->runs.top;
  if (arena->touched < 2 * top + PAGES_WORTH_DISCARDING) return;
  discard(arena, arena->pages + top, arena->touched - top);
  arena->touched = top;
}

void arena_give_back(Arena *arena, Page *run) {
  Runs *runs = &arena->runs;
  Page *end = run + run->length;
  runs->used -= run->length;
  if (run->length >= PAGES_WORTH_DISCARDING) discard(arena, run, run->length);
  if (run > arena->pages && run[-1].is_free) {
    run -= run[-1].length;
    remove_free(runs, run);
  }
  if (end == arena->pages + runs->top) {
    runs->top = (size_t)(run - arena->pages);
    trim(arena);
    return;
  }
  if (end->is_free) {
    remove_free(runs, end);
    end += end->length;
  }
  add_free(runs, run, (size_t)(end - run));
}

bool arena_resize(Arena *arena, Page *run, size_t length) {
  size_t former = run->length;
  if (length > former && !claim(arena, run + former, length - former)) return false;
  describe(run, length, false);
  if (length < former) {
    describe(run + length, former - length, false);
    arena_give_back(arena, run + length);
  }
  return true;
}

void arena_set_runs(Arena *arena, const Runs *runs) {
  arena->runs = *runs;
  touch(arena, runs->top);
  trim(arena);
}
