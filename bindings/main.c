#include "app/app.h"
#include "app/control.h"
#include "app/export.h"
#include "app/loop.h"
#include "base/log.h"
#include "base/path.h"
#include "platform/signals.h"
#include "sketch.h"

#include <stdio.h>

enum { STATUS_FAULT = 1, STATUS_USAGE = 2 };

static bool check_files(const Options *options, Error *error) {
  const char *path = options->files.items[0], *extra = options->files.items[1];
  if (extra) return error_set(error, "a sketch runs alone, but '%s' follows '%s'", extra, path);
  if (!path_is_folder(path) && path_is_file(path) && !path_has_extension(path, "lua"))
    return error_set(error, "'%s' is not a Lua sketch, nor a folder that holds main.lua", path);
  return true;
}

static int run(const Options *options) {
  Error error;
  signals_install();
  setvbuf(stdout, NULL, _IOLBF, 0);
  if (options->control) control_open();
  if (app_open(options, &SKETCH_CLIENT, &error)) {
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
