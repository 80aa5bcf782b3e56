#include "formats/osc/message.h"

#include "os/program.h"

#include <lo/lo.h>

static union {
  struct {
    __typeof__(lo_message_deserialise) *deserialise;
    __typeof__(lo_message_get_types) *get_types;
    __typeof__(lo_message_get_argv) *get_argv;
    __typeof__(lo_message_free) *free;
  };
  void *functions[4];
} lo;

bool osc_message_prepare(Error *error) {
  static const char *const NAMES[] = {"lo_message_deserialise", "lo_message_get_types", "lo_message_get_argv",
                                      "lo_message_free", NULL};
  return program_load_library(LIBLO_FILE, NAMES, lo.functions, error);
}

bool osc_message_read(char *bytes, size_t size, OscArgumentTaker take, void *context) {
  lo_message message = lo.deserialise(bytes, size, NULL);
  if (!message) return false;
  const char *types = lo.get_types(message);
  bool good = true;
  for (size_t i = 0; good && types[i]; i++) good = take(context, types[i], lo.get_argv(message)[i]);
  lo.free(message);
  return good;
}
