// Child processes: their input and output, their failures and their limits.
#include "os/process.h"
#include "os/task.h"

#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <stdint.h>
#include <string.h>
#include <sys/wait.h>

#include <cmocka.h>

#define START(process, ...) assert_true(process_start(process, (const char *[]){__VA_ARGS__, NULL}, &error))

static Error error;

static void assert_gone_with(const char *words) {
  if (!strstr(error.message, words)) fail_msg("'%s' lacks '%s'", error.message, words);
  assert_int_equal(waitpid(-1, NULL, WNOHANG), -1);
}

static void bytes_go_there_and_back(void **state) {
  (void)state;
  Process child;
  char echo[6] = "";
  START(&child, "cat");
  assert_true(process_write(&child, "hello", 5, &error) && process_read(&child, echo, 5, &error));
  assert_string_equal(echo, "hello");
  assert_true(process_finish(&child, &error));
}

static void a_missing_program_is_named(void **state) {
  (void)state;
  Process child;
  assert_false(process_start(&child, (const char *[]){"luster-no-such-program", NULL}, &error));
  assert_gone_with("cannot start luster-no-such-program");
  process_kill(&child);
}

static void writing_to_a_child_that_left_gives_its_complaint(void **state) {
  (void)state;
  static char plenty[1 << 23];
  Process child;
  START(&child, "sh", "-c", "echo no room >&2; exit 7");
  assert_false(process_write(&child, plenty, sizeof plenty, &error));
  assert_gone_with("sh failed with status 7: no room");
}

static void an_end_is_noticed_whatever_was_inherited_for_its_signal(void **state) {
  (void)state;
  Process child;
  sigset_t blocked;
  sigemptyset(&blocked);
  sigaddset(&blocked, SIGCHLD);
  sigprocmask(SIG_BLOCK, &blocked, NULL);
  signal(SIGCHLD, SIG_IGN);
  START(&child, "false");
  child.max_seconds = 60;
  assert_false(process_finish(&child, &error));
  assert_gone_with("false failed with status 1");
}

static void a_hang_is_ended(void **state) {
  (void)state;
  Process child;
  START(&child, "sleep", "1000");
  child.max_seconds = 0.05;
  assert_false(process_finish(&child, &error));
  assert_gone_with("sleep took longer than its limit of 0.05 s");
}

static void a_glutton_is_ended(void **state) {
  (void)state;
  Process child;
  START(&child, "dd", "if=/dev/zero", "of=/dev/null", "bs=64M");
  child.max_memory = 32 << 20;
  child.max_seconds = 60;
  assert_false(process_read(&child, &(char){0}, 1, &error));
  assert_gone_with("dd needed more memory than its limit of 32 MiB");
}

static void finish(void *child) { process_finish(child, &error); }

static void cancelling_a_task_ends_its_child(void **state) {
  (void)state;
  Process child;
  START(&child, "sleep", "1000");
  child.max_seconds = 60;
  Task *task = task_start(finish, &child);
  assert_false(task_is_done(task));
  task_cancel(task);
  task_finish(task);
  assert_gone_with("sleep was cancelled");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(bytes_go_there_and_back),
      cmocka_unit_test(a_missing_program_is_named),
      cmocka_unit_test(writing_to_a_child_that_left_gives_its_complaint),
      cmocka_unit_test(an_end_is_noticed_whatever_was_inherited_for_its_signal),
      cmocka_unit_test(a_hang_is_ended),
      cmocka_unit_test(a_glutton_is_ended),
      cmocka_unit_test(cancelling_a_task_ends_its_child),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
