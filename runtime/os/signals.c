#include "os/signals.h"

#include "os/atomic_file.h"
#include "os/clock.h"
#include "os/task.h"

#include <fcntl.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

enum { GRACE_SECONDS = 2, RESCUE_SECONDS = 20 };

typedef void (*Action)(void);

static struct {
  atomic_bool exit_wanted, has_rescuer;
  _Atomic Action interrupt, rescue;
  int alert[2]; // a pipe, on which a byte starts the rescue
} signals;

// A rescue that hangs is cut short by the alarm, which then finds none left to run.
static void save_what_can_be_saved(void) {
  Action rescue = atomic_exchange(&signals.rescue, NULL);
  if (rescue) {
    alarm(RESCUE_SECONDS);
    rescue();
  }
  atomic_files_abandon();
}

// A rescue makes calls that a signal handler may not, so it has a thread.
static void *await_rescue(void *unused) {
  (void)unused;
  if (read(signals.alert[0], &(char){0}, 1) != 1) return NULL;
  save_what_can_be_saved();
  _exit(1);
}

// The main thread stays in here during a rescue, so that the two cannot both touch a recording.
static void leave_now(int number) {
  (void)number;
  static const char MESSAGE[] = "luster: error: stopped in the middle of work that cannot be interrupted\n";
  (void)!write(STDERR_FILENO, MESSAGE, sizeof MESSAGE - 1);
  if (signals.rescue && signals.has_rescuer && write(signals.alert[1], "!", 1) == 1)
    for (;;) pause();
  atomic_files_abandon();
  _exit(1);
}

static void request_exit(int number) {
  (void)number;
  if (atomic_exchange(&signals.exit_wanted, true)) return;
  alarm(GRACE_SECONDS);
  Action interrupt = signals.interrupt;
  if (interrupt) interrupt();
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
  clock_leave_out_stops();
}

bool signals_want_exit(void) { return signals.exit_wanted; }

void signals_extend_grace(void) {
  if (signals.exit_wanted) alarm(RESCUE_SECONDS);
}

void signals_on_exit_request(void (*interrupt)(void)) { signals.interrupt = interrupt; }

void signals_on_sudden_exit(void (*rescue)(void)) {
  if (rescue && !signals.has_rescuer)
    signals.has_rescuer = pipe2(signals.alert, O_CLOEXEC) == 0 && task_start_service(await_rescue);
  signals.rescue = rescue;
}
