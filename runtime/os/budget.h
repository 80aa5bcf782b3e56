// The time that a script has held the frame, leaving out the waits that are not its fault.
#pragma once

#include <stdbool.h>
#include <stddef.h>

// What the script waits for. Each kind is left out only within an allowance, so an endless loop still ends.
typedef enum {
  PAUSE_DRAW = 1, // the renderer
  PAUSE_LOAD,     // a compile, a load or other work of the host's
} BudgetPause;

void budget_start(void);
// These two bracket a wait, and nest. `calls` is how many of the script's calls the wait is for. A wait that
// did not succeed counts after all.
void budget_pause(BudgetPause kind, size_t calls);
void budget_resume(BudgetPause kind, bool succeeded);
// Forgives the waits so far. The script's own time still counts.
void budget_renew_allowances(void);
// It is safe in a signal handler.
bool budget_is_spent(double limit);
