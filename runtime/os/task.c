#include "os/task.h"

#include "base/memory.h"
#include "os/port.h"

#include <stdatomic.h>
#include <uv.h>

struct Task {
  void (*work)(void *argument);
  void *argument;
  uv_thread_t thread;
  bool has_thread;
  uv_mutex_t lock;
  uv_cond_t ended;
  atomic_bool done, cancelled;
};

static _Thread_local Task *current;

static void run(void *argument) {
  Task *task = current = argument;
  task->work(task->argument);
  current = NULL;
  uv_mutex_lock(&task->lock);
  task->done = true;
  uv_cond_signal(&task->ended);
  uv_mutex_unlock(&task->lock);
}

static bool start_thread(void *task) { return uv_thread_create(&((Task *)task)->thread, run, task) == 0; }

Task *task_start(void (*work)(void *argument), void *argument) {
  Task *task = memory_new(1, sizeof *task);
  task->work = work;
  task->argument = argument;
  if (uv_mutex_init(&task->lock) != 0 || uv_cond_init(&task->ended) != 0) memory_run_out();
  task->has_thread = port_without_signals(start_thread, task);
  if (!task->has_thread) run(task);
  return task;
}

static void serve(void *work) { ((void (*)(void))work)(); }

static bool start_service(void *work) {
  uv_thread_t thread;
  return uv_thread_create(&thread, serve, work) == 0;
}

bool task_start_service(void (*work)(void)) { return port_without_signals(start_service, (void *)work); }

bool task_is_done(const Task *task) { return task->done; }

bool task_wait(Task *task, double seconds) {
  uv_mutex_lock(&task->lock);
  uint64_t patience = seconds > 0 ? (uint64_t)(seconds * 1e9) : 0;
  while (!task->done && uv_cond_timedwait(&task->ended, &task->lock, patience) == 0) continue;
  uv_mutex_unlock(&task->lock);
  return task->done;
}

void task_cancel(Task *task) { task->cancelled = true; }

void task_finish(Task *task) {
  if (task->has_thread) uv_thread_join(&task->thread);
  uv_cond_destroy(&task->ended);
  uv_mutex_destroy(&task->lock);
  free(task);
}

bool task_is_cancelled(void) { return current && current->cancelled; }
