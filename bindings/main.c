#include "app/app.h"
#include "app/control.h"
#include "app/export.h"
#include "app/loop.h"
#include "base/log.h"
#include "base/path.h"
#include "platform/signals.h"
#include "sketch.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

enum { STATUS_FAULT = 1, STATUS_USAGE = 2 };

static bool check_files(const Options *options, Error *error) {
  const char *path = options->files.items[0], *extra = options->files.items[1];
  if (extra) return error_set(error, "a sketch runs alone, but '%s' follows '%s'", extra, path);
  if (!path_is_folder(path) && path_is_file(path) && !path_has_extension(path, "lua"))
    return error_set(error, "'%s' is not a Lua sketch, nor a folder that holds main.lua", path);
  return true;
}

// A mistyped name must not open a window that waits for the file to appear.
static bool find_sketch(const char *path, Error *error) {
  if (!path_is_folder(path))
    return access(path, F_OK) == 0 || error_at(error, path, 0, "cannot open it: %s", strerror(errno));
  char *main_file = path_join(path, "main.lua");
  bool found = path_is_file(main_file);
  free(main_file);
  return found || error_at(error, path, 0, "the folder holds no main.lua");
}

static int run(const Options *options) {
  Error error;
  signals_install();
  setvbuf(stdout, NULL, options->control ? _IONBF : _IOLBF, 0);
  if (options->control) control_open();
  if (find_sketch(options->files.items[0], &error) && app_open(options, &SKETCH_CLIENT, &error)) {
    (options->command == COMMAND_RENDER ? export_run : loop_run)();
    app_close();
  } else {
    log_error(&error);
    app.exit_status = STATUS_FAULT;
  }
  control_close();
  return app.exit_status;
}

int main(int argc, char **argv) {
  Options options;
  Error error;
  int status = 0;
  if (!options_parse(&options, argc, argv, &error) ||
      (options.command < COMMAND_HELP && !check_files(&options, &error))) {
    log_error(&error);
    log_info("Try `luster --help`.");
    status = STATUS_USAGE;
  } else if (options.command == COMMAND_HELP) {
    options_print_help();
  } else if (options.command == COMMAND_VERSION) {
    puts("luster " LUSTER_VERSION);
  } else {
    status = run(&options);
  }
  options_free(&options);
  return status;
}
