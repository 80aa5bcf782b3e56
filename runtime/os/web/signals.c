#include "os/signals.h"

#include "os/clock.h"
#include "os/web/poll.h"

#include <stddef.h>

// Reading the clock costs about as much as thirty of Lua's instructions.
enum { POLLS_BETWEEN_READINGS = 400 };

int signals_countdown;

static struct {
  void (*tick)(void); // NULL while it is stopped
  double due_at, interval;
} timer;

void signals_poll(void) {
  signals_countdown = POLLS_BETWEEN_READINGS;
  double now = timer.tick ? clock_now() : 0;
  if (!timer.tick || now < timer.due_at) return;
  timer.due_at = now + timer.interval;
  timer.tick();
}

void signals_start_timer(void (*tick)(void), double delay, double interval) {
  timer.tick = tick;
  timer.due_at = clock_now() + delay;
  timer.interval = interval;
}

void signals_stop_timer(void) { timer.tick = NULL; }

// A page is closed with no warning, so there is no request to leave.
bool signals_want_exit(void) { return false; }

void signals_extend_grace(void) {}

void signals_on_exit_request(void (*interrupt)(void)) { (void)interrupt; }

void signals_on_sudden_exit(void (*rescue)(void)) { (void)rescue; }
