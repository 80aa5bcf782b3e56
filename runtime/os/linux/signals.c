// Signals. libuv hands them only to its loop, which a runaway script or a hung driver never returns to.
#include "os/signals.h"

#include "os/atomic_file.h"
#include "os/clock.h"
#include "os/port.h"
#include "os/task.h"
#include "os/terminal.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { GRACE_SECONDS = 2, RESCUE_SECONDS = 20 };

typedef void (*Action)(void);

static struct {
  atomic_bool exit_wanted, has_rescuer, is_rescuing;
  _Atomic Action interrupt, rescue, tick;
  int alert[2]; // a pipe, on which a byte starts the rescue
  timer_t timer;
  bool has_timer;
} signals;

// A rescue that hangs is cut short by the alarm, which then finds none left to run.
static void save_what_can_be_saved(void) {
  Action rescue = atomic_exchange(&signals.rescue, NULL);
  if (rescue) {
    signals.is_rescuing = true;
    alarm(RESCUE_SECONDS);
    rescue();
  }
  atomic_files_abandon();
}

// A rescue makes calls that a signal handler may not, so it has a thread.
static void await_rescue(void) {
  if (read(signals.alert[0], &(char){0}, 1) != 1) return;
  save_what_can_be_saved();
  _exit(1);
}

// The main thread stays in here during a rescue, so that the two cannot both touch a recording.
static void leave_now(int number) {
  (void)number;
  terminal_print_now("luster: error: stopped in the middle of work that cannot be interrupted\n");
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
  if (!port_ignores_hang_up()) sigaction(SIGHUP, &request, NULL);
  sigaction(SIGALRM, &(struct sigaction){.sa_handler = leave_now, .sa_flags = SA_NODEFER}, NULL);
  atexit(save_what_can_be_saved); // Xlib calls exit when it loses its server
  signal(SIGCHLD, SIG_DFL);       // ignored, it would hide how a script's commands ended
  port_begin_spawn();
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

static void on_timer(int number) {
  (void)number;
  int cause = errno;
  Action tick = signals.tick;
  tick();
  errno = cause;
}

// It is never zero, which would stop the timer.
static struct timespec span_of(double seconds) {
  return (struct timespec){(time_t)seconds, 1 + (long)((seconds - (double)(time_t)seconds) * 999999998)};
}

void signals_start_timer(void (*tick)(void), double delay, double interval) {
  signals.tick = tick;
  if (!signals.has_timer) {
    sigaction(SIGVTALRM, &(struct sigaction){.sa_handler = on_timer, .sa_flags = SA_RESTART}, NULL);
    struct sigevent event = {.sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGVTALRM};
    signals.has_timer = timer_create(CLOCK_MONOTONIC, &event, &signals.timer) == 0;
  }
  if (signals.has_timer)
    timer_settime(signals.timer, 0, &(struct itimerspec){span_of(interval), span_of(delay)}, NULL);
}

void signals_stop_timer(void) {
  if (signals.has_timer) timer_settime(signals.timer, 0, &(struct itimerspec){0}, NULL);
}

bool port_without_signals(bool (*start)(void *argument), void *argument) {
  sigset_t all, before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  bool started = start(argument);
  pthread_sigmask(SIG_SETMASK, &before, NULL);
  return started;
}

// libuv learns of a child's end from SIGCHLD, which Luster may have been started with blocked.
void port_begin_spawn(void) {
  signal(SIGPIPE, SIG_IGN);
  sigset_t child;
  sigemptyset(&child);
  sigaddset(&child, SIGCHLD);
  pthread_sigmask(SIG_UNBLOCK, &child, NULL);
}

void port_end_spawn(void) {}

bool port_ignores_hang_up(void) {
  struct sigaction current;
  return sigaction(SIGHUP, NULL, &current) == 0 && current.sa_handler == SIG_IGN;
}

bool port_is_leaving_suddenly(void) { return signals.is_rescuing; }

void port_kill(int process_id, bool leads_group) { kill(leads_group ? -process_id : process_id, SIGKILL); }

const char *port_signal_name(int number) { return strsignal(number); }
