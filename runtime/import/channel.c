#include "import/channel.h"

#include "base/memory.h"
#include "os/program.h"
#include "os/terminal.h"

#include <string.h>

static FILE *output;

void channel_open(void) {
  program_become_helper();         // Luster enforces the limits, so a hung import must not outlive it
  output = terminal_take_output(); // whatever a library prints stays out of the conversation
  if (!output) _Exit(1);
}

void channel_send(const void *bytes, size_t size) {
  if (size && (fwrite(bytes, 1, size, output) != size || fflush(output) != 0)) _Exit(1);
}

void channel_say(ImportKind kind, const char *text) {
  ImportMessage message = {kind, (uint32_t)strnlen(text, IMPORT_MAX_TEXT)};
  channel_send(&message, sizeof message);
  channel_send(text, message.length);
}

Blob channel_receive_file(void) {
  uint64_t size;
  if (fread(&size, sizeof size, 1, stdin) != 1) _Exit(1);
  if (size == IMPORT_NO_FILE) return (Blob){0};
  Blob file = {memory_new(size + 1, 1), size};
  if (fread(file.bytes, 1, size, stdin) != size) _Exit(1);
  return file;
}
