#include "app/starter.h"

#include "base/log.h"

int starter_run(const Options *options) {
  (void)options;
  log_info("This command is not built yet.");
  return 1;
}
