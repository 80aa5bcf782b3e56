// Which waits for the renderer count against a script.
#include "os/stopwatch.h"
#include "os/clock.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>

#include <cmocka.h>

static void a_wait_is_left_out_within_bounds(void **unused) {
  (void)unused;
  stopwatch_start();
  stopwatch_begin_drawing(300);
  for (double end = clock_now() + 1.1; clock_now() < end;) clock_sleep(0.05);
  assert_false(stopwatch_has_passed(1));
  stopwatch_end_drawing();
  assert_false(stopwatch_has_passed(1));
  assert_true(stopwatch_has_passed(0.2));
  stopwatch_begin_drawing(5000);
  stopwatch_end_drawing();
  assert_true(stopwatch_has_passed(1));
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(a_wait_is_left_out_within_bounds)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
