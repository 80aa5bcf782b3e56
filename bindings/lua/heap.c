#include "lua/heap.h"

#include "base/memory.h"
#include "lua/heap_copies.h"
#include "lua/heap_poison.h"

#include <string.h>

// Blocks start at multiples of the grain, and so an object, which follows its header, is told by its address.
enum { GRAIN = 16, FINE_CLASSES = 32, LARGEST_SMALL = PAGE_BYTES / 2 };
// Each coarse class is the largest size of which a page holds 15, 14 and so on down to 2.
enum { MOST_COARSE_BLOCKS = PAGE_BYTES / (FINE_CLASSES * GRAIN) - 1 };
enum { CLASSES = FINE_CLASSES + MOST_COARSE_BLOCKS };

typedef struct {
  Page *with_room[CLASSES];
  uint64_t objects_made;
} Blocks;

// The interpreter opens and closes it, since closing Lua still frees blocks.
static struct {
  Arena arena;
  Blocks blocks;
} heap;

struct HeapCopy {
  ArenaCopy *arena;
  Blocks blocks;
};

static size_t class_of(size_t size) {
  size_t grains = (size + GRAIN - 1) / GRAIN;
  return grains <= FINE_CLASSES ? grains : CLASSES + 1 - PAGE_BYTES / GRAIN / grains;
}

static size_t size_of_class(size_t size_class) {
  return GRAIN * (size_class <= FINE_CLASSES ? size_class : PAGE_BYTES / GRAIN / (CLASSES + 1 - size_class));
}

static size_t room_of(const Page *run) {
  return run->size_class ? size_of_class(run->size_class) : (size_t)run->length * PAGE_BYTES;
}

// AddressSanitizer reports any use of the heap outside the first `size` bytes of a block.
static void *expose(void *block, size_t size, const Page *run) {
  poison(block, room_of(run));
  unpoison(block, size);
  return block;
}

__attribute__((no_sanitize_address)) static void **link_of(void *block) { return *(void ***)block; }

// Copying reads and writes whole pages.
static void expose_all(void) { unpoison(heap.arena.bytes, heap.arena.touched * PAGE_BYTES); }

static void hide_free_blocks(void) {
  if (!IS_SANITIZED) return;
  EACH_RUN (run, &heap.arena) {
    if (run->is_free) expose(page_bytes(&heap.arena, run), 0, run);
    for (void *block = run->free_block; block; block = link_of(block)) expose(block, 0, run);
  }
}

// The range is many times what is used, so that gaps between large blocks never fill it.
void heap_open(size_t most) {
  enum { SLACK = 4, LEAST = 1 << 28 };
  arena_open(&heap.arena, most < SIZE_MAX / 2 / SLACK ? SLACK * most + LEAST : SIZE_MAX / 2);
  heap.blocks = (Blocks){0};
}

void heap_close(void) {
  expose_all();
  arena_close(&heap.arena);
}

__attribute__((noinline)) static Page *add_page(size_t size_class) {
  Page *page = arena_take(&heap.arena, 1);
  if (!page) return NULL;
  page->size_class = (uint8_t)size_class;
  size_t size = size_of_class(size_class);
  char *start = page_bytes(&heap.arena, page), *last = start + (PAGE_BYTES / size - 1) * size;
  unpoison(start, PAGE_BYTES);
  for (char *block = start; block < last; block += size) *(void **)block = block + size;
  *(void **)last = NULL;
  poison(start, PAGE_BYTES);
  page->free_block = start;
  page_link(&heap.blocks.with_room[size_class], page);
  return page;
}

void *heap_new(size_t size) {
  if (size > LARGEST_SMALL) {
    const Page *run = arena_take(&heap.arena, pages_for(size));
    return run ? expose(page_bytes(&heap.arena, run), size, run) : NULL;
  }
  size_t size_class = class_of(size);
  Page **list = &heap.blocks.with_room[size_class], *page = *list ? *list : add_page(size_class);
  if (!page) return NULL;
  void *block = page->free_block;
  page->free_block = link_of(block);
  page->used++;
  if (!page->free_block) page_unlink(list, page);
  return expose(block, size, page);
}

void *heap_new_object(size_t size) {
  ObjectHeader *header = heap_new(sizeof *header + size);
  if (!header) return NULL;
  header->serial = 2 * heap.blocks.objects_made++ + 1;
  return header + 1;
}

// The only page of a class that has room is kept, or one block made and freed over and over would be slow.
static void free_block(void *block) {
  Page *page = page_of(&heap.arena, block);
  if (page->size_class) {
    Page **list = &heap.blocks.with_room[page->size_class];
    if (!page->free_block) page_link(list, page);
    *(void **)expose(block, sizeof(void *), page) = page->free_block;
    page->free_block = expose(block, 0, page);
    if (--page->used > 0 || (!page->previous && !page->next)) return;
    page_unlink(list, page);
  } else {
    expose(block, 0, page);
  }
  arena_give_back(&heap.arena, page);
}

static void free_annex(Annex *annex) {
  if (annex->release) annex->release(annex);
  free_block(annex);
}

void heap_free(void *block) {
  if ((uintptr_t)block % GRAIN) {
    if (heap_annex(block)) free_annex(heap_annex(block));
    block = (ObjectHeader *)block - 1;
  }
  free_block(block);
}

void *heap_resize(void *block, size_t old_size, size_t size) {
  Page *run = page_of(&heap.arena, block);
  bool stays = size <= LARGEST_SMALL ? run->size_class == class_of(size)
                                     : !run->size_class && arena_resize(&heap.arena, run, pages_for(size));
  if (stays) return expose(block, size, run);
  void *moved = heap_new(size);
  if (!moved) return NULL;
  memcpy(moved, block, size < old_size ? size : old_size);
  free_block(block);
  return moved;
}

void heap_set_serial(void *object, uint64_t serial) {
  Annex *annex = heap_annex(object);
  *(annex ? &annex->serial : &((ObjectHeader *)object)[-1].serial) = serial;
}

void *heap_attach(void *object, size_t size) {
  Annex start = {heap_serial(object), NULL};
  if (heap_annex(object)) free_annex(heap_annex(object));
  Annex *annex = heap_new(size);
  if (!annex) memory_run_out();
  *annex = start;
  ((ObjectHeader *)object)[-1].serial = 0; // an address may be narrower
  return ((ObjectHeader *)object)[-1].annex = annex;
}

HeapCopy *heap_copy(void) {
  expose_all();
  HeapCopy copy = {arena_copy(&heap.arena), heap.blocks};
  hide_free_blocks();
  return memory_copy(&copy, sizeof copy);
}

void heap_restore(const HeapCopy *copy) {
  expose_all();
  arena_restore(&heap.arena, copy->arena);
  heap.blocks = copy->blocks;
  hide_free_blocks();
}

void heap_free_copy(HeapCopy *copy) {
  arena_free_copy(copy->arena);
  free(copy);
}

size_t heap_copies_bytes(void) { return arena_copies_bytes(); }

size_t heap_copy_cost(void) { return arena_copy_cost(&heap.arena); }
