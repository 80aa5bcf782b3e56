// What stands in for glibc's own extensions gives the same answers as they do.
#include "base/memory.h"
#include "base/text.h"
#include "os/clock.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

static int sign(int number) { return (number > 0) - (number < 0); }

// glibc takes a number with a leading zero for a fraction, so there is none here.
static void names_are_ordered_as_by_strverscmp(void **unused) {
  (void)unused;
  static const char *const NAMES[] = {"",     "a",     "a1",    "a9",   "a10",   "a1b", "a19", "a100",
                                      "a[2]", "a[10]", "a[1]x", "a2b9", "a2b10", "ab",  "é"};
  for (size_t i = 0; i < COUNT_OF(NAMES); i++)
    for (size_t j = 0; j < COUNT_OF(NAMES); j++)
      assert_int_equal(sign(string_compare_numbered(NAMES[i], NAMES[j])),
                       sign(strverscmp(NAMES[i], NAMES[j])));
}

static void the_zones_offset_is_that_of_tm_gmtoff(void **unused) {
  (void)unused;
  static const int ZONES[] = {0, 19800, -43200, 50400};
  static const double DATES[] = {0, 951825600.5, 1609459199, 4107542400};
  for (size_t i = 0; i < COUNT_OF(ZONES); i++) {
    clock_fix_zone(ZONES[i]);
    for (size_t j = 0; j < COUNT_OF(DATES); j++) {
      assert_int_equal(clock_local_date(DATES[j]).tm_gmtoff, ZONES[i]);
      assert_int_equal(clock_seconds_east(DATES[j]), ZONES[i]);
    }
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(names_are_ordered_as_by_strverscmp),
                                     cmocka_unit_test(the_zones_offset_is_that_of_tm_gmtoff)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
