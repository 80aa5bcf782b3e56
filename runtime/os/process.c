#include "os/process.h"

#include "base/memory.h"
#include "base/path.h"
#include "os/clock.h"
#include "os/descriptor.h"
#include "os/devices_wire.h"
#include "os/filesystem.h"
#include "os/port.h"
#include "os/program.h"
#include "os/task.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <uv.h>

static const double CHECK_SECONDS = 0.01, EXIT_CHECK_SECONDS = 0.001;

// Each child has a loop of its own, so that any one thread at a time may wait for it. The loop serves only to
// learn of its end.
typedef struct Child {
  uv_loop_t loop;
  uv_process_t handle;
  bool has_loop, has_handle, is_sheltered, has_ended;
  int status, signal;
  int input, output, complaints; // two pipes, and a file that holds its standard error
  double started_at, measured_at;
} Child;

static void note_end(uv_process_t *handle, int64_t status, int signal) {
  Child *child = handle->data;
  child->has_ended = true;
  child->status = (int)status;
  child->signal = signal;
}

// libuv gives a child the default for every signal, so under nohup a session of its own keeps a hang-up away.
static bool spawn(Child *child, const char *const *argv, int input, int output) {
  uv_stdio_container_t streams[] = {{UV_INHERIT_FD, {.fd = input}},
                                    {UV_INHERIT_FD, {.fd = output}},
                                    {UV_INHERIT_FD, {.fd = child->complaints}}};
  uv_process_options_t options = {.exit_cb = note_end,
                                  .file = argv[0],
                                  .args = (char **)argv,
                                  .flags =
                                      child->is_sheltered || port_ignores_hang_up() ? UV_PROCESS_DETACHED : 0,
                                  .stdio_count = COUNT_OF(streams),
                                  .stdio = streams};
  child->has_loop = port_succeeded(uv_loop_init(&child->loop));
  if (!child->has_loop) return false;
  child->has_handle = true; // even a failed spawn leaves one to close
  child->handle.data = child;
  port_begin_spawn();
  int result = uv_spawn(&child->loop, &child->handle, &options);
  port_end_spawn();
  return port_succeeded(result);
}

static void close_once(int *descriptor) {
  if (*descriptor >= 0) descriptor_close(*descriptor);
  *descriptor = -1;
}

static void release(Process *process) {
  Child *child = process->child;
  process->child = NULL;
  close_once(&child->input);
  close_once(&child->output);
  close_once(&child->complaints);
  if (port_is_leaving_suddenly()) return;
  if (child->has_handle) {
    uv_close((uv_handle_t *)&child->handle, NULL);
    uv_run(&child->loop, UV_RUN_DEFAULT);
  }
  if (child->has_loop) uv_loop_close(&child->loop);
  free(child);
}

static bool open_pipe(int *reader, int *writer, bool we_read) {
  int ends[2];
  if (!port_open_pipe(ends, we_read)) return false;
  *reader = ends[0];
  *writer = ends[1];
  return true;
}

static bool start(Process *process, const char *const *argv, bool is_sheltered, Error *error) {
  Child *child = memory_new(1, sizeof *child);
  *child = (Child){.is_sheltered = is_sheltered, .input = -1, .output = -1, .started_at = clock_now()};
  *process = (Process){.child = child};
  snprintf(process->name, sizeof process->name, "%s", path_name(argv[0]));
  int its_input = -1, its_output = -1;
  child->complaints = port_open_nameless_file();
  bool started = child->complaints >= 0 && open_pipe(&its_input, &child->input, false) &&
                 open_pipe(&child->output, &its_output, true) && spawn(child, argv, its_input, its_output);
  if (!started) error_set(error, "cannot start %s: %s", argv[0], strerror(errno));
  close_once(&its_input);
  close_once(&its_output);
  if (!started) release(process);
  process->has_failed = !started;
  return started;
}

bool process_start(Process *process, const char *const *argv, Error *error) {
  return start(process, argv, false, error);
}

bool process_start_sheltered(Process *process, const char *const *argv, Error *error) {
  return start(process, argv, true, error);
}

bool process_start_devices(Process *process, const char *job, const char *argument, Error *error) {
  char *program = program_sibling(DEVICES_PROGRAM);
  bool started = start(process, (const char *[]){program, job, argument, NULL}, true, error);
  free(program);
  return started;
}

void process_kill(Process *process) {
  Child *child = process->child;
  if (!child) return;
  port_kill(child->handle.pid, child->is_sheltered);
  uv_run(&child->loop, UV_RUN_DEFAULT);
  release(process);
}

static bool is_within_limits(Process *process, Error *error) {
  Child *child = process->child;
  double time = clock_now();
  if (task_is_cancelled()) return error_set(error, "%s was cancelled", process->name);
  if (process->max_seconds > 0 && time - child->started_at > process->max_seconds)
    return error_set(error, "%s took longer than its limit of %.3g s", process->name, process->max_seconds);
  if (!process->max_memory || time - child->measured_at < CHECK_SECONDS) return true;
  child->measured_at = time;
  return port_resident_bytes(child->handle.pid) <= process->max_memory ||
         error_set(error, "%s needed more memory than its limit of %zu MiB", process->name,
                   process->max_memory >> 20);
}

static bool may_go_on(Process *process, Error *error) {
  if (!process->child) return error_set(error, "%s is no longer running", process->name);
  if (is_within_limits(process, error)) return true;
  process_kill(process);
  process->has_failed = true;
  return false;
}

static void keep_complaints(Process *process) {
  enum { MOST = PROCESS_QUOTED_BYTES - 1 };
  int file = process->child->complaints;
  FileStatus status;
  if (!descriptor_status(file, &status)) return;
  ptrdiff_t size =
      descriptor_read_at(file, status.size > MOST ? status.size - MOST : 0, process->complaints, MOST);
  while (size > 0 && (process->complaints[size - 1] == '\n' || process->complaints[size - 1] == '\r')) size--;
  process->complaints[size > 0 ? size : 0] = '\0';
}

const char *process_last_word(const Process *process, const Error *error) {
  const char *line_end = strrchr(process->complaints, '\n');
  return line_end ? line_end + 1 : *process->complaints ? process->complaints : error->message;
}

// `early` makes even status 0 a failure.
static bool await_exit(Process *process, bool early, Error *error) {
  if (!may_go_on(process, error)) return false;
  Child *child = process->child;
  close_once(&child->input);
  for (uv_run(&child->loop, UV_RUN_NOWAIT); !child->has_ended; uv_run(&child->loop, UV_RUN_NOWAIT)) {
    if (!may_go_on(process, error)) return false;
    char unwanted[4096];
    if (descriptor_read(child->output, unwanted, sizeof unwanted) <= 0) clock_wait(EXIT_CHECK_SECONDS);
  }
  bool failed = child->signal || child->status || early;
  if (child->signal)
    error_set(error, "%s was ended by a signal (%s)", process->name, port_signal_name(child->signal));
  else if ((unsigned)child->status >> 28 == 0xC) // how Windows tells of an exception
    error_set(error, "%s crashed (code 0x%X)", process->name, (unsigned)child->status);
  else if (child->status)
    error_set(error, "%s failed with status %d", process->name, child->status);
  else if (early)
    error_set(error, "%s left before its work was done", process->name);
  keep_complaints(process);
  if (failed && *process->complaints) error_set(error, "%s: %s", error->message, process->complaints);
  process->has_failed = failed;
  release(process);
  return !failed;
}

static bool transfer(Process *process, bool reads, char *bytes, size_t size, Error *error) {
  while (size) {
    if (!may_go_on(process, error)) return false;
    int end = reads ? process->child->output : process->child->input;
    ptrdiff_t moved = reads ? descriptor_read(end, bytes, size) : descriptor_write(end, bytes, size);
    if (moved > 0)
      bytes += moved, size -= (size_t)moved;
    else if (moved < 0 && (errno == EAGAIN || errno == EINTR))
      (reads ? descriptor_await_input : descriptor_await_room)(end, CHECK_SECONDS);
    else
      return await_exit(process, true, error);
  }
  return true;
}

bool process_write(Process *process, const void *bytes, size_t size, Error *error) {
  return transfer(process, false, (char *)bytes, size, error);
}

bool process_read(Process *process, void *bytes, size_t size, Error *error) {
  return transfer(process, true, bytes, size, error);
}

ptrdiff_t process_read_some(Process *process, void *bytes, size_t size, bool waits, Error *error) {
  while (may_go_on(process, error)) {
    ptrdiff_t count = descriptor_read(process->child->output, bytes, size);
    if (count > 0) return count;
    if (count == 0 || (errno != EAGAIN && errno != EINTR)) {
      await_exit(process, false, error);
      break;
    }
    if (!waits) return 0;
    descriptor_await_input(process->child->output, CHECK_SECONDS);
  }
  return -1;
}

bool process_finish(Process *process, Error *error) { return await_exit(process, false, error); }

void process_stop(Process *process, double seconds) {
  if (!process->child) return;
  process->max_seconds = clock_now() - process->child->started_at + seconds;
  process_finish(process, &(Error){0});
}
