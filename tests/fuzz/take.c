// Fuzzes the take reader. Whatever it accepts must be written, and read back, as the same take.
#include "formats/take/take_text.h"

static void require(bool condition) {
  if (!condition) abort();
}

static void check_round_trip(Take *take) {
  Text first = {0}, second = {0};
  Take again;
  Error error;
  require(take_print(take, &first, &error));
  require(take_parse(&again, "printed.take", first.chars, first.length, &error));
  require(take_print(&again, &second, &error));
  require(strcmp(first.chars, second.chars) == 0 && again.frames.count == take->frames.count);
  take_free(&again);
  free(first.chars);
  free(second.chars);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
  char *text = memory_new(size + 1, 1);
  if (size) memcpy(text, bytes, size);
  Take take;
  Error error = {0};
  if (take_parse(&take, "fuzzed.take", text, size, &error))
    check_round_trip(&take);
  else
    require(error.message[0] && error.line > 0);
  signature_sample(&take.sketch, text);
  require(signature_resembles(&take.sketch, text) == (take.sketch.mark_count > 0));
  take_free(&take);
  free(text);
  return 0;
}
