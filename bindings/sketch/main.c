#include "base/log.h"
#include "commands/arguments.h"
#include "commands/check.h"
#include "commands/control.h"
#include "commands/examples.h"
#include "commands/loop.h"
#include "commands/starter.h"
#include "commands/trial.h"
#include "controllers/osc.h"
#include "export/export.h"
#include "export/page/page.h"
#include "os/program.h"
#include "os/signals.h"
#include "playback/playback.h"
#include "playback/take_file.h"
#include "session/devices.h"
#include "sketch/sketch.h"

#include <stdio.h>

static int run(Options *options) {
  Error error;
  signals_install();
  setvbuf(stdout, NULL, options->control ? _IONBF : _IOLBF, 0);
  if (options->control) control_open();
  bool packs = options->command == COMMAND_RENDER && page_is_path(options->output);
  bool renders = options->command == COMMAND_RENDER && !packs;
  if (renders) export_take_output(options);
  if (files_exist(options->files.items, &error) && take_open(options, &error) &&
      (!renders || export_follow_take(options, &error)) && (!packs || page_begin(options, &error)) &&
      playback_open(options, &SKETCH_CLIENT, &error)) {
    if (renders) export_follow_companions(options);
    if (options->osc.port && !osc_listen(options->osc.host, options->osc.port, &error))
      log_warning("luster", 0, "%s", error.message);
    (packs ? page_export : renders ? export_run : loop_run)();
    app_close();
  } else {
    log_error(&error);
    app.exit_status = STATUS_FAULT;
  }
  page_end();
  control_close();
  return app.exit_status;
}

int main(int argc, char **argv) {
  Options options;
  Error error;
  int status = 0;
  program_tune_memory();
  bool is_trial = argc > 1 && strcmp(argv[1], TRIAL_FLAG) == 0;
  if (!options_parse(&options, argc - is_trial, argv + is_trial, &error)) {
    log_error(&error);
    log_info("Try `luster --help`.");
    status = STATUS_USAGE;
  } else if (is_trial && options.command == COMMAND_RUN) {
    options.is_trial = true;
    status = trial_serve(&options, &SKETCH_CLIENT);
  } else if (options.command == COMMAND_HELP) {
    options_print_help();
  } else if (options.command == COMMAND_VERSION) {
    puts("luster " LUSTER_VERSION);
  } else if (options.command == COMMAND_DEVICES) {
    status = devices_print();
  } else if (options.command == COMMAND_NEW) {
    status = starter_run(&options);
  } else if (options.command == COMMAND_EXAMPLES) {
    status = examples_run(&options);
  } else if (options.command == COMMAND_CHECK) {
    status = check_run(&options, &SKETCH_CLIENT);
  } else {
    status = run(&options);
  }
  options_free(&options);
  return status;
}
