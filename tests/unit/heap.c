// The heap against a model: blocks that each hold one repeated byte.
#include "lua/heap.h"

#include "base/memory.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

enum { BLOCKS = 500, MIB = 1 << 20 };

typedef struct {
  unsigned char *start;
  size_t size;
  unsigned char byte;
  uint64_t serial; // 0 unless it is an object
} Block;

typedef struct {
  Block blocks[BLOCKS];
  uint64_t random, last_serial;
} Model;

static size_t below(Model *model, size_t limit) {
  model->random = model->random * 6364136223846793005ULL + 1442695040888963407ULL;
  return (size_t)(model->random >> 33) % limit;
}

static void expect_bytes(const Block *block, size_t count) {
  if (count && (block->start[0] != block->byte || memcmp(block->start, block->start + 1, count - 1) != 0))
    fail_msg("a block of %zu bytes was overwritten", block->size);
}

static void expect_all(const Model *model) {
  for (const Block *block = model->blocks; block < model->blocks + BLOCKS; block++) {
    expect_bytes(block, block->size);
    if (block->serial) assert_int_equal(heap_serial(block->start), block->serial);
  }
}

static void change_one(Model *model) {
  Block *block = &model->blocks[below(model, BLOCKS)];
  size_t size = 1 + below(model, (size_t)1 << below(model, 20));
  expect_bytes(block, block->size);
  if (block->start && below(model, 2)) {
    heap_free(block->start);
    *block = (Block){0};
    return;
  }
  if (block->serial) {
    memset((Annex *)heap_attach(block->start, sizeof(Annex) + size) + 1, 0xFF, size);
    return;
  }
  if (block->start) {
    block->start = heap_resize(block->start, block->size, size);
    expect_bytes(block, size < block->size ? size : block->size);
  } else if (below(model, 2)) {
    block->start = heap_new(size);
  } else {
    block->start = heap_new_object(size);
    assert_true(heap_serial(block->start) > model->last_serial);
    block->serial = model->last_serial = heap_serial(block->start);
  }
  block->size = size;
  block->byte = (unsigned char)below(model, 256);
  memset(block->start, block->byte, size);
}

static void churn(Model *model, int changes) {
  while (changes-- > 0) change_one(model);
  expect_all(model);
}

static void blocks_never_overlap_and_all_is_given_back(void **state) {
  (void)state;
  Model model = {.random = 1};
  churn(&model, 20000);
  for (const Block *block = model.blocks; block < model.blocks + BLOCKS; block++)
    if (block->start) heap_free(block->start);
  assert_in_range(heap_copy_cost(), 0, MIB / 2); // a page for each size class
}

static void any_copy_comes_back_and_goes_on_as_it_did(void **state) {
  (void)state;
  enum { COPIES = 5 };
  Model *models = memory_new(COPIES, sizeof *models), model = {.random = 2};
  HeapCopy *copies[COPIES];
  for (int i = 0; i < COPIES; i++) {
    churn(&model, 1000);
    models[i] = model;
    copies[i] = heap_copy();
  }
  static const int ORDER[] = {1, 3, 0, 3, 2};
  for (size_t i = 0; i < COUNT_OF(ORDER); i++) {
    heap_restore(copies[ORDER[i]]);
    model = models[ORDER[i]];
    expect_all(&model);
    churn(&model, 1000);
    for (int k = 0; k < BLOCKS; k++)
      assert_ptr_equal(model.blocks[k].start, models[ORDER[i] + 1].blocks[k].start);
  }
  for (int i = 0; i < COPIES; i++) heap_free_copy(copies[i]);
  assert_int_equal(heap_copies_bytes(), 0);
  free(models);
}

static void copies_leave_out_free_pages_and_share_unchanged_ones(void **state) {
  (void)state;
  void *gap = heap_new(20 * (size_t)MIB);
  char *kept = memset(heap_new(4 * (size_t)MIB), 1, 4 * (size_t)MIB);
  heap_free(gap);
  HeapCopy *first = heap_copy();
  size_t one = heap_copies_bytes();
  assert_in_range(one, 4 * MIB, 4 * MIB + MIB / 4);
  assert_in_range(one, 0, heap_copy_cost());
  kept[MIB] = 2;
  HeapCopy *second = heap_copy();
  assert_in_range(heap_copies_bytes() - one, 1, MIB / 16);
  heap_restore(first);
  assert_int_equal(kept[MIB], 1);
  heap_free_copy(first);
  heap_restore(second);
  assert_int_equal(kept[MIB], 2);
  assert_int_equal(kept[0], 1);
  heap_free_copy(second);
}

// Each string is made while the last is alive, and is too long for any gap that one alone has left.
static void a_growing_string_reuses_its_gaps(void **state) {
  (void)state;
  char *first = heap_new(5000), *last = first, *highest = first;
  for (size_t size = 6000; size < 4 * (size_t)MIB; size += 1000) {
    char *next = heap_new(size);
    heap_free(last);
    last = next;
    if (next > highest) highest = next;
  }
  assert_in_range(highest - first, 0, 12 * MIB);
}

static void pages_of_small_blocks_join_into_a_large_one(void **state) {
  (void)state;
  enum { COUNT = 100000 };
  char **blocks = memory_new(COUNT, sizeof *blocks);
  heap_new(64);
  for (int i = 0; i < COUNT; i++) blocks[i] = heap_new(64);
  char *fence = heap_new(MIB);
  for (int i = 0; i < COUNT; i++) heap_free(blocks[i]);
  assert_true((char *)heap_new(5 * (size_t)MIB) < fence);
  free((void *)blocks);
}

static void a_full_arena_refuses(void **state) {
  (void)state;
  void *block = heap_new(MIB);
  assert_null(heap_new(SIZE_MAX));
  assert_null(heap_new((size_t)2048 * MIB));
  assert_null(heap_resize(block, MIB, (size_t)2048 * MIB));
  assert_ptr_equal(heap_resize(block, MIB, 2 * (size_t)MIB), block);
}

static int open_heap(void **state) {
  (void)state;
  heap_open(64 * (size_t)MIB);
  return 0;
}

static int close_heap(void **state) {
  (void)state;
  heap_close();
  return 0;
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, open_heap, close_heap)

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(blocks_never_overlap_and_all_is_given_back),
      TEST(any_copy_comes_back_and_goes_on_as_it_did),
      TEST(copies_leave_out_free_pages_and_share_unchanged_ones),
      TEST(a_growing_string_reuses_its_gaps),
      TEST(pages_of_small_blocks_join_into_a_large_one),
      TEST(a_full_arena_refuses),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
