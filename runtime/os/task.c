#include "os/task.h"

#include "base/memory.h"

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <time.h>

struct Task {
  void (*work)(void *argument);
  void *argument;
  pthread_t thread;
  bool has_thread;
  atomic_bool done, cancelled;
};

static _Thread_local Task *current;

static void *run(void *argument) {
  current = argument;
  current->work(current->argument);
  current->done = true;
  current = NULL;
  return NULL;
}

static bool start_thread(pthread_t *thread, void *(*work)(void *argument), void *argument) {
  sigset_t all, before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  bool started = pthread_create(thread, NULL, work, argument) == 0;
  pthread_sigmask(SIG_SETMASK, &before, NULL);
  return started;
}

Task *task_start(void (*work)(void *argument), void *argument) {
  Task *task = memory_new(1, sizeof *task);
  task->work = work;
  task->argument = argument;
  task->has_thread = start_thread(&task->thread, run, task);
  if (!task->has_thread) run(task);
  return task;
}

bool task_start_service(void *(*work)(void *unused)) {
  pthread_t thread;
  return start_thread(&thread, work, NULL) && pthread_detach(thread) == 0;
}

bool task_is_done(const Task *task) { return task->done; }

bool task_wait(Task *task, double seconds) {
  const long long billion = 1000000000;
  struct timespec limit;
  clock_gettime(CLOCK_REALTIME, &limit);
  long long nanoseconds = limit.tv_nsec + (long long)(seconds * (double)billion);
  limit = (struct timespec){limit.tv_sec + nanoseconds / billion, nanoseconds % billion};
  if (task->has_thread && pthread_timedjoin_np(task->thread, NULL, &limit) == 0) task->has_thread = false;
  return task->done;
}

void task_cancel(Task *task) { task->cancelled = true; }

void task_finish(Task *task) {
  if (task->has_thread) pthread_join(task->thread, NULL);
  free(task);
}

bool task_is_cancelled(void) { return current && current->cancelled; }
