#include "os/monitor.h"

#include "base/memory.h"

#include <uv.h>

enum { MOMENT_NANOSECONDS = 50000000 };

struct Monitor {
  uv_mutex_t lock;
  uv_cond_t condition;
};

Monitor *monitor_new(void) {
  Monitor *monitor = memory_new(1, sizeof *monitor);
  if (uv_mutex_init(&monitor->lock) != 0 || uv_cond_init(&monitor->condition) != 0) memory_run_out();
  return monitor;
}

void monitor_free(Monitor *monitor) {
  uv_cond_destroy(&monitor->condition);
  uv_mutex_destroy(&monitor->lock);
  free(monitor);
}

void monitor_enter(Monitor *monitor) { uv_mutex_lock(&monitor->lock); }

void monitor_leave(Monitor *monitor) { uv_mutex_unlock(&monitor->lock); }

void monitor_wait(Monitor *monitor) {
  uv_cond_timedwait(&monitor->condition, &monitor->lock, MOMENT_NANOSECONDS);
}

void monitor_wake(Monitor *monitor) { uv_cond_broadcast(&monitor->condition); }
