// The clock stands still while the process is stopped, and only then.
#include "os/clock.h"

#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <stdint.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cmocka.h>

// A child is stopped, so that no shell takes this program for a suspended job.
static void a_stop_is_left_out_but_a_sleep_is_not(void **unused) {
  (void)unused;
  pid_t child = fork();
  if (child == 0) {
    clock_leave_out_stops();
    double start = clock_now();
    raise(SIGSTOP);
    double resumed = clock_now();
    clock_wait(0.5);
    _exit(resumed - start > 0.5 ? 1 : clock_now() - resumed < 0.1 ? 2 : 0);
  }
  int status;
  assert_int_equal(waitpid(child, &status, WUNTRACED), child);
  clock_wait(0.7);
  kill(child, SIGCONT);
  assert_int_equal(waitpid(child, &status, 0), child);
  assert_int_equal(status, 0);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(a_stop_is_left_out_but_a_sleep_is_not)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
