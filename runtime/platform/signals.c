#include "platform/signals.h"

#include "base/draft.h"

#include <signal.h>
#include <stddef.h>
#include <unistd.h>

enum { GRACE_SECONDS = 2 };

static volatile sig_atomic_t exit_wanted;
static void (*volatile interrupter)(void);

static void leave_now(int number) {
  (void)number;
  static const char MESSAGE[] = "luster: error: stopped in the middle of work that cannot be interrupted\n";
  (void)!write(STDERR_FILENO, MESSAGE, sizeof MESSAGE - 1);
  drafts_abandon();
  _exit(1);
}

static void request_exit(int number) {
  if (exit_wanted) return;
  (void)number;
  exit_wanted = 1;
  alarm(GRACE_SECONDS);
  if (interrupter) interrupter();
}

void signals_install(void) {
  struct sigaction request = {.sa_handler = request_exit, .sa_flags = SA_RESTART};
  sigaction(SIGINT, &request, NULL);
  sigaction(SIGTERM, &request, NULL);
  sigaction(SIGALRM, &(struct sigaction){.sa_handler = leave_now}, NULL);
  signal(SIGPIPE, SIG_IGN);
  signal(SIGXFSZ, SIG_IGN); // a file past the size limit is then an error like a full disk
}

bool signals_want_exit(void) { return exit_wanted; }

void signals_extend_grace(unsigned seconds) {
  if (exit_wanted) alarm(seconds);
}

void signals_on_exit_request(void (*interrupt)(void)) { interrupter = interrupt; }
