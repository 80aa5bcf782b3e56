// Fuzzes the reader of OSC packets. Whatever it passes on must be a value that a take can hold.
#include "formats/osc/message.h"
#include "formats/osc/packet.h"
#include "formats/take/reading_values.h"

static void take(const char *address, const char *values) {
  if (*address != '/' || !reading_is_valid(READING_OSC, values)) abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
  static bool is_prepared;
  if (!is_prepared && !(is_prepared = osc_message_prepare(&(Error){0}))) abort();
  char *packet = memory_new(size + !size, 1);
  if (size) memcpy(packet, bytes, size);
  osc_packet_read(packet, size, take);
  free(packet);
  return 0;
}
