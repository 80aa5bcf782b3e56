// The hash map, against a plain array.
#include "base/map.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

static void removal_keeps_every_other_key(void **unused) {
  (void)unused;
  enum { KEYS = 70 }; // about two thirds are present, which crowds the smallest table
  int expected[KEYS + 1];
  Map map = {0};
  map_remove(&map, 1);
  for (int key = 1; key <= KEYS; key++) expected[key] = -1;
  uint32_t random = 1;
  for (int step = 0; step < 20000; step++) {
    random = random * 1664525 + 1013904223;
    uint64_t key = 1 + (random >> 16) % KEYS;
    expected[key] = (random >> 8) % 3 ? step : -1;
    if (expected[key] < 0)
      map_remove(&map, key * key * key);
    else
      *map_slot(&map, key * key * key) = step;
    size_t count = 0;
    for (key = 1; key <= KEYS; key++) {
      assert_int_equal(map_get(&map, key * key * key), expected[key]);
      count += expected[key] >= 0;
    }
    assert_int_equal(map.count, count);
  }
  map_free(&map);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(removal_keeps_every_other_key)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
