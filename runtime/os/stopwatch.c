#include "os/stopwatch.h"

#include "os/clock.h"

#include <math.h>
#include <stdatomic.h>

// More than any set-up needs, and few enough that an endless loop of compiles is still stopped.
enum { MOST_FREE_LOADS = 2000 };
// An endless loop of small draws passes the first at once; one of large draws meets the second.
enum { MOST_PATIENT_CALLS = 5000, MOST_WAITING_IN_LIMITS = 4 };

// Each moment is booked to one account: the last in this list that is open. The script's always is.
typedef enum { SCRIPT, RENDERING, LOADING, ACCOUNTS } Account;

static struct {
  _Atomic double booked_until, seconds[ACCOUNTS];
  atomic_int depth[ACCOUNTS];
  atomic_size_t calls;
  int loads;
} budget;

static bool is_patient(void) { return budget.calls <= MOST_PATIENT_CALLS; }

static Account current_account(void) {
  return budget.depth[LOADING] ? LOADING : budget.depth[RENDERING] ? RENDERING : SCRIPT;
}

// In this order, a signal handler that comes in between counts too little, and never too much.
static void book(void) {
  double now = clock_now(), elapsed = now - budget.booked_until;
  budget.booked_until = now;
  budget.seconds[current_account()] = budget.seconds[current_account()] + elapsed;
}

// Once patience is spent, rendering counts in full, so the many draws of such a frame need read no clock.
static void pause_budget(Account account, int step) {
  if (account == LOADING || is_patient()) book();
  budget.depth[account] += step;
}

void stopwatch_start(void) {
  budget.booked_until = clock_now();
  for (int i = 0; i < ACCOUNTS; i++) budget.seconds[i] = 0;
  budget.calls = 0;
  budget.loads = 0;
}

void stopwatch_excuse(void) { pause_budget(LOADING, 1); }

void stopwatch_resume(bool succeeded) {
  pause_budget(LOADING, -1);
  if (budget.depth[LOADING] > 0) return;
  if (!succeeded || budget.loads++ >= MOST_FREE_LOADS)
    budget.seconds[SCRIPT] = budget.seconds[SCRIPT] + budget.seconds[LOADING];
  budget.seconds[LOADING] = 0;
}

void stopwatch_begin_drawing(size_t calls) {
  budget.calls += calls;
  pause_budget(RENDERING, 1);
}

void stopwatch_end_drawing(void) { pause_budget(RENDERING, -1); }

bool stopwatch_has_passed(double limit) {
  double seconds[ACCOUNTS] = {budget.seconds[SCRIPT], budget.seconds[RENDERING]};
  seconds[current_account()] += clock_now() - budget.booked_until;
  double free_rendering = is_patient() ? MOST_WAITING_IN_LIMITS * limit : 0;
  return seconds[SCRIPT] + fmax(seconds[RENDERING] - free_rendering, 0) >= limit;
}
