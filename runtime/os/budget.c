#include "os/budget.h"

#include "os/clock.h"

#include <math.h>
#include <stdatomic.h>

// This is more than any set-up needs, and few enough that an endless loop of compiles is still stopped.
enum { MOST_FREE_LOADS = 2000 };
// An endless loop of small draws passes the first at once; one of large draws meets the second.
enum { MOST_PATIENT_CALLS = 5000, MOST_WAITING_IN_LIMITS = 4 };

// Each moment is booked to one account: the last kind of pause that is open, or else the script's.
enum { SCRIPT, ACCOUNTS = PAUSE_LOAD + 1 };

static struct {
  _Atomic double booked_until, seconds[ACCOUNTS];
  atomic_int depth[ACCOUNTS];
  atomic_size_t calls[ACCOUNTS];
} budget;

static bool is_patient(void) { return budget.calls[PAUSE_DRAW] <= MOST_PATIENT_CALLS; }

static int current_account(void) {
  return budget.depth[PAUSE_LOAD] ? PAUSE_LOAD : budget.depth[PAUSE_DRAW] ? PAUSE_DRAW : SCRIPT;
}

// In this order, a signal handler that comes in between counts too little, and never too much.
static void book(void) {
  double now = clock_now(), elapsed = now - budget.booked_until;
  budget.booked_until = now;
  budget.seconds[current_account()] = budget.seconds[current_account()] + elapsed;
}

// Once patience is spent, rendering counts in full, so the many draws of such a frame need read no clock.
static void change_depth(BudgetPause kind, int step) {
  if (kind == PAUSE_LOAD || is_patient()) book();
  budget.depth[kind] += step;
}

void budget_renew_allowances(void) {
  for (int kind = PAUSE_DRAW; kind < ACCOUNTS; kind++) {
    budget.seconds[kind] = 0;
    budget.calls[kind] = 0;
  }
}

void budget_start(void) {
  budget.booked_until = clock_now();
  budget.seconds[SCRIPT] = 0;
  budget_renew_allowances();
}

// What a load loads in turn is part of it, while a draw inside another is one more call.
void budget_pause(BudgetPause kind, size_t calls) {
  if (kind == PAUSE_DRAW || budget.depth[kind] == 0) budget.calls[kind] += calls;
  change_depth(kind, 1);
}

// Each load is settled as it ends. Drawing is weighed as a whole, against the limit.
void budget_resume(BudgetPause kind, bool succeeded) {
  change_depth(kind, -1);
  if (budget.depth[kind] > 0 || (kind == PAUSE_DRAW && succeeded)) return;
  double seconds = atomic_exchange(&budget.seconds[kind], 0);
  if (!succeeded || budget.calls[kind] > MOST_FREE_LOADS)
    budget.seconds[SCRIPT] = budget.seconds[SCRIPT] + seconds;
}

bool budget_is_spent(double limit) {
  double seconds[ACCOUNTS] = {budget.seconds[SCRIPT], budget.seconds[PAUSE_DRAW]};
  seconds[current_account()] += clock_now() - budget.booked_until;
  double free_rendering = is_patient() ? MOST_WAITING_IN_LIMITS * limit : 0;
  return seconds[SCRIPT] + fmax(seconds[PAUSE_DRAW] - free_rendering, 0) >= limit;
}
