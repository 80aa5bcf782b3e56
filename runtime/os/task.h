// A function running on a thread of its own, which receives no signals. Its holder calls task_finish.
#pragma once

#include <stdbool.h>

typedef struct Task Task;

// Nothing else may touch what `work` uses until task_finish.
Task *task_start(void (*work)(void *argument), void *argument);
bool task_is_done(const Task *task);
// Waits until the work is done, or for `seconds`, and returns whether it is.
bool task_wait(Task *task, double seconds);
// Asks the work to give up.
void task_cancel(Task *task);
// Waits for the work, and frees the task.
void task_finish(Task *task);
// Runs `work` until the program ends, with no holder. False if there is no thread to be had.
bool task_start_service(void (*work)(void));
// For long work to poll: whether the calling thread's task was cancelled. False outside a task.
bool task_is_cancelled(void);
