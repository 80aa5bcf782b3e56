// The arena under lua/heap.c, as runs of pages. A run that is freed joins its free neighbours.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { PAGE_BYTES = 8192, RUN_BINS = 64 };

// Describes a page. Only the first and the last of a run are kept up to date.
typedef struct Page {
  uint32_t length; // of its run, in pages
  bool is_free;
  // A page of small blocks is a run of its own.
  uint8_t size_class; // 0 for any other run
  uint16_t used;
  void *free_block;             // each holds the address of the next
  struct Page *previous, *next; // in its bin of free runs, or among the pages of its class that have room
} Page;

// With the descriptions and the pages in use, these are all that there is to the arena.
typedef struct {
  size_t top, used; // in pages; none from `top` on belongs to a run
  Page *bins[RUN_BINS];
  uint64_t filled_bins;
} Runs;

typedef struct {
  Page *pages; // the start of the reserved range
  char *bytes; // of the first page
  size_t reserved, page_count;
  size_t touched;   // no page from here on takes memory
  size_t committed; // no page from here on may be used yet
  Runs runs;
} Arena;

void arena_open(Arena *arena, size_t bytes);
void arena_close(Arena *arena);
// NULL when there is no room.
Page *arena_take(Arena *arena, size_t length);
void arena_give_back(Arena *arena, Page *run);
// False if the run cannot grow where it is.
bool arena_resize(Arena *arena, Page *run, size_t length);
// Goes back to former runs, whose descriptions and contents the caller then puts in place.
void arena_set_runs(Arena *arena, const Runs *runs);

static inline size_t pages_for(size_t bytes) { return bytes / PAGE_BYTES + (bytes % PAGE_BYTES != 0); }

static inline char *page_bytes(const Arena *arena, const Page *page) {
  return arena->bytes + (size_t)(page - arena->pages) * PAGE_BYTES;
}

static inline Page *page_of(const Arena *arena, const void *block) {
  return arena->pages + (size_t)((const char *)block - arena->bytes) / PAGE_BYTES;
}

#define EACH_RUN(run, arena)                                                                                 \
  for (const Page *(run) = (arena)->pages; (run) < (arena)->pages + (arena)->runs.top; (run) += (run)->length)

static inline void page_link(Page **list, Page *page) {
  page->previous = NULL;
  page->next = *list;
  if (*list) (*list)->previous = page;
  *list = page;
}

static inline void page_unlink(Page **list, Page *page) {
  *(page->previous ? &page->previous->next : list) = page->next;
  if (page->next) page->next->previous = page->previous;
}
