// Windows has no signals. In place of a handler, another thread halts the main one and does the work.
#include "os/signals.h"

#include "os/atomic_file.h"
#include "os/clock.h"
#include "os/port.h"
#include "os/task.h"
#include "os/terminal.h"
#include "os/windows/win32.h"

#include <stdatomic.h>
#include <uv.h>

enum { GRACE_SECONDS = 2, RESCUE_SECONDS = 20 };

typedef void (*Action)(void);

static struct {
  atomic_bool exit_wanted, is_rescuing;
  _Atomic Action interrupt, rescue, tick;
  HANDLE main_thread, timer, alarm, group;
  SRWLOCK halting, spawning;
} signals;

__attribute__((constructor)) static void find_main_thread(void) {
  signals.main_thread = OpenThread(THREAD_SUSPEND_RESUME | THREAD_GET_CONTEXT, FALSE, GetCurrentThreadId());
}

// SuspendThread only asks. Reading the thread's registers waits until it has stopped.
static void halt_main_thread(void) {
  AcquireSRWLockExclusive(&signals.halting);
  SuspendThread(signals.main_thread);
  GetThreadContext(signals.main_thread, &(CONTEXT){.ContextFlags = CONTEXT_CONTROL});
}

// The action is read only then, so one that the main thread has taken back never runs.
static void interrupt_with(_Atomic Action *place) {
  halt_main_thread();
  Action action = *place;
  if (action) action();
  ResumeThread(signals.main_thread);
  ReleaseSRWLockExclusive(&signals.halting);
}

static void save_what_can_be_saved(void) {
  Action rescue = atomic_exchange(&signals.rescue, NULL);
  if (rescue) {
    signals.is_rescuing = true;
    rescue();
  }
  atomic_files_abandon();
}

// libuv allocates for each path here, and the main thread may have been halted with the heap's lock.
static void cut_rescue_short(void) {
  clock_wait(RESCUE_SECONDS);
  TerminateProcess(GetCurrentProcess(), 1);
}

static void leave_now(void) {
  terminal_print_now("luster: error: stopped in the middle of work that cannot be interrupted\n");
  task_start_service(cut_rescue_short);
  halt_main_thread();
  save_what_can_be_saved();
  TerminateProcess(GetCurrentProcess(), 1);
}

// It has a thread of its own. When the console is closed, Windows ends the process as soon as it returns.
static BOOL WINAPI request_exit(DWORD event) {
  if (atomic_exchange(&signals.exit_wanted, true)) {
    if (event == CTRL_CLOSE_EVENT) Sleep(INFINITE);
    return TRUE;
  }
  win32_set_timer(signals.alarm, GRACE_SECONDS, 0);
  interrupt_with(&signals.interrupt);
  WaitForSingleObject(signals.alarm, INFINITE);
  leave_now();
  return TRUE;
}

void signals_install(void) {
  signals.alarm = win32_new_timer();
  SetConsoleCtrlHandler(request_exit, TRUE);
  atexit(save_what_can_be_saved);
  clock_leave_out_stops();
}

bool signals_want_exit(void) { return signals.exit_wanted; }

void signals_extend_grace(void) {
  if (signals.exit_wanted) win32_set_timer(signals.alarm, RESCUE_SECONDS, 0);
}

void signals_on_exit_request(void (*interrupt)(void)) { signals.interrupt = interrupt; }

void signals_on_sudden_exit(void (*rescue)(void)) { signals.rescue = rescue; }

// It must get its turn even while the driver's threads have every processor.
static void serve_timer(void) {
  SetThreadPriority(GetCurrentThread(), THREAD_PRIORITY_HIGHEST);
  while (WaitForSingleObject(signals.timer, INFINITE) == WAIT_OBJECT_0) interrupt_with(&signals.tick);
}

void signals_start_timer(void (*tick)(void), double delay, double interval) {
  if (!signals.timer) {
    signals.timer = win32_new_timer();
    task_start_service(serve_timer);
  }
  signals.tick = tick;
  win32_set_timer(signals.timer, delay, interval);
}

void signals_stop_timer(void) {
  signals.tick = NULL;
  if (signals.timer) CancelWaitableTimer(signals.timer);
}

bool port_without_signals(bool (*start)(void *argument), void *argument) { return start(argument); }

// libuv ties children to their parent only if they share its console. A process with none, such as a trial,
// starts a job that they are born into, and that ends with it.
static void lead_group(void) {
  JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {.BasicLimitInformation.LimitFlags =
                                                     JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE};
  signals.group = CreateJobObjectW(NULL, NULL);
  SetInformationJobObject(signals.group, JobObjectExtendedLimitInformation, &limits, sizeof limits);
  AssignProcessToJobObject(signals.group, GetCurrentProcess());
}

// A child inherits every handle that is inheritable at that moment, whichever child it was meant for.
void port_begin_spawn(void) {
  AcquireSRWLockExclusive(&signals.spawning);
  if (!signals.group && !win32_has_console()) lead_group();
}

void port_end_spawn(void) { ReleaseSRWLockExclusive(&signals.spawning); }

bool port_ignores_hang_up(void) { return !win32_has_console(); }

bool port_is_leaving_suddenly(void) { return signals.is_rescuing; }

// What the child has started ends with its job, or when the pipes break.
void port_kill(int process_id, bool leads_group) {
  (void)leads_group;
  uv_kill(process_id, SIGKILL);
}

const char *port_signal_name(int number) { return number == SIGKILL ? "Killed" : "Terminated"; }
