#include "app/check.h"

#include "base/log.h"

int check_run(const Options *options, const Client *client) {
  (void)options;
  (void)client;
  log_info("This command is not built yet.");
  return 1;
}
