// Which waits for the renderer count against a script.
#include "os/budget.h"
#include "os/clock.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>

#include <cmocka.h>

static void a_wait_is_left_out_within_bounds(void **unused) {
  (void)unused;
  budget_start();
  budget_pause(PAUSE_DRAW, 300);
  for (double end = clock_now() + 1.1; clock_now() < end;) clock_wait(0.05);
  assert_false(budget_is_spent(1));
  budget_resume(PAUSE_DRAW, true);
  assert_false(budget_is_spent(1));
  assert_true(budget_is_spent(0.2));
  budget_pause(PAUSE_DRAW, 5000);
  budget_resume(PAUSE_DRAW, true);
  assert_true(budget_is_spent(1));
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(a_wait_is_left_out_within_bounds)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
