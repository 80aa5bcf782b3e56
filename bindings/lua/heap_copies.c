#include "lua/heap_copies.h"

#include "base/array.h"
#include "base/root.h"

enum { MOST_SPARES = (32 << 20) / PAGE_BYTES };

typedef struct {
  size_t references;
  char bytes[PAGE_BYTES];
} Chunk;

// A chunk for each page of a stretch of memory, and NULL for one that is free.
typedef struct {
  Chunk **chunks;
  size_t count;
} Stretch;

struct ArenaCopy {
  Runs runs;
  Stretch descriptions, contents;
  ArenaCopy *older, *newer; // by when each was last the same as the arena
};

// A copy may be freed after the root's states are released, so all of this lasts as long as OpenGL does.
static struct {
  ArenaCopy *newest;
  size_t bytes;
  ARRAY(Chunk *) spares; // fresh memory costs several times as much to fill
} copies;

static void release(void) {
  ARRAY_EACH (spare, copies.spares) free(*spare);
  ARRAY_FREE(copies.spares);
}
ROOT_STATE(copies, LIFETIME_CONTEXT, release)

static void link_newest(ArenaCopy *copy) {
  copy->older = copies.newest;
  copy->newer = NULL;
  if (copies.newest) copies.newest->newer = copy;
  copies.newest = copy;
}

static void unlink_copy(const ArenaCopy *copy) {
  *(copy->newer ? &copy->newer->older : &copies.newest) = copy->older;
  if (copy->older) copy->older->newer = copy->newer;
}

static Stretch new_stretch(size_t count) {
  copies.bytes += count * sizeof(Chunk *);
  return (Stretch){memory_new(count, sizeof(Chunk *)), count};
}

static void copy_page(Stretch *stretch, const Stretch *last, const char *memory, size_t index) {
  const char *page = memory + index * PAGE_BYTES;
  Chunk *chunk = index < last->count ? last->chunks[index] : NULL;
  if (!chunk || memcmp(chunk->bytes, page, PAGE_BYTES) != 0) {
    chunk = copies.spares.count ? copies.spares.items[--copies.spares.count]
                                : memory_resize(NULL, 1, sizeof *chunk);
    chunk->references = 0;
    memcpy(chunk->bytes, page, PAGE_BYTES);
    copies.bytes += sizeof *chunk;
  }
  chunk->references++;
  stretch->chunks[index] = chunk;
}

static size_t describing_pages(const Arena *arena) { return pages_for(arena->runs.top * sizeof(Page)); }

ArenaCopy *arena_copy(const Arena *arena) {
  static const ArenaCopy NONE = {0};
  const ArenaCopy *last = copies.newest ? copies.newest : &NONE;
  ArenaCopy *copy = memory_new(1, sizeof *copy);
  *copy = (ArenaCopy){arena->runs, new_stretch(describing_pages(arena)), new_stretch(arena->runs.top), NULL,
                      NULL};
  for (size_t i = 0; i < copy->descriptions.count; i++)
    copy_page(&copy->descriptions, &last->descriptions, (const char *)arena->pages, i);
  EACH_RUN (run, arena)
    for (size_t i = 0; !run->is_free && i < run->length; i++)
      copy_page(&copy->contents, &last->contents, arena->bytes, (size_t)(run - arena->pages) + i);
  link_newest(copy);
  return copy;
}

static void restore_stretch(const Stretch *stretch, char *memory) {
  for (size_t i = 0; i < stretch->count; i++)
    if (stretch->chunks[i]) memcpy(memory + i * PAGE_BYTES, stretch->chunks[i]->bytes, PAGE_BYTES);
}

void arena_restore(Arena *arena, ArenaCopy *copy) {
  arena_set_runs(arena, &copy->runs);
  restore_stretch(&copy->descriptions, (char *)arena->pages);
  restore_stretch(&copy->contents, arena->bytes);
  unlink_copy(copy);
  link_newest(copy);
}

static void free_stretch(const Stretch *stretch, size_t most_spares) {
  for (size_t i = 0; i < stretch->count; i++) {
    Chunk *chunk = stretch->chunks[i];
    if (!chunk || --chunk->references > 0) continue;
    copies.bytes -= sizeof *chunk;
    if (copies.spares.count < most_spares)
      ARRAY_PUSH(copies.spares, chunk);
    else
      free(chunk);
  }
  copies.bytes -= stretch->count * sizeof(Chunk *);
  free(stretch->chunks);
}

// Enough is kept for one more copy.
void arena_free_copy(ArenaCopy *copy) {
  size_t pages = copy->runs.used + copy->descriptions.count,
         spares = pages < MOST_SPARES ? pages : MOST_SPARES;
  free_stretch(&copy->descriptions, spares);
  free_stretch(&copy->contents, spares);
  unlink_copy(copy);
  free(copy);
}

size_t arena_copies_bytes(void) { return copies.bytes; }

size_t arena_copy_cost(const Arena *arena) {
  size_t describing = describing_pages(arena);
  return (arena->runs.used + describing) * sizeof(Chunk) + (arena->runs.top + describing) * sizeof(Chunk *);
}
