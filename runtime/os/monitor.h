// A lock with a condition, for a task that shares data with its holder while it runs.
#pragma once

typedef struct Monitor Monitor;

Monitor *monitor_new(void);
void monitor_free(Monitor *monitor);
void monitor_enter(Monitor *monitor);
void monitor_leave(Monitor *monitor);
// Lets go of the lock until monitor_wake, or for a moment, after which the caller looks for a cancellation.
void monitor_wait(Monitor *monitor);
void monitor_wake(Monitor *monitor);
