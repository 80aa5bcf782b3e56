#include "platform/signals.h"

#include "base/draft.h"

#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

enum { GRACE_SECONDS = 2, RESCUE_SECONDS = 20 };

static volatile sig_atomic_t exit_wanted;
static void (*volatile interrupter)(void);
static void (*volatile rescuer)(void);

// A rescue that hangs is itself cut short by the alarm, and comes back here.
static void save_what_can_be_saved(void) {
  void (*rescue)(void) = rescuer;
  rescuer = NULL;
  if (rescue) {
    alarm(RESCUE_SECONDS);
    rescue();
  }
  drafts_abandon();
}

static void leave_now(int number) {
  (void)number;
  static const char MESSAGE[] = "luster: error: stopped in the middle of work that cannot be interrupted\n";
  (void)!write(STDERR_FILENO, MESSAGE, sizeof MESSAGE - 1);
  save_what_can_be_saved();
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
  struct sigaction inherited;
  sigaction(SIGHUP, NULL, &inherited);
  if (inherited.sa_handler != SIG_IGN) sigaction(SIGHUP, &request, NULL);
  sigaction(SIGALRM, &(struct sigaction){.sa_handler = leave_now, .sa_flags = SA_NODEFER}, NULL);
  atexit(save_what_can_be_saved); // Xlib calls exit when it loses its server
  signal(SIGCHLD, SIG_DFL);       // ignored, it would hide how each child ended
  signal(SIGPIPE, SIG_IGN);
  signal(SIGXFSZ, SIG_IGN); // a file past the size limit is then an error like a full disk
}

bool signals_want_exit(void) { return exit_wanted; }

void signals_extend_grace(void) {
  if (exit_wanted) alarm(RESCUE_SECONDS);
}

void signals_on_exit_request(void (*interrupt)(void)) { interrupter = interrupt; }

void signals_on_sudden_exit(void (*rescue)(void)) { rescuer = rescue; }
