#include "app/examples.h"

#include "base/log.h"

int examples_run(const Options *options) {
  (void)options;
  log_info("This command is not built yet.");
  return 1;
}

char *examples_find(const char *name, Error *error) {
  error_set(error, "there is no example '%s'", name);
  return NULL;
}
