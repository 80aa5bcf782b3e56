#include "import/channel.h"

#include "base/hash.h"
#include "base/map.h"
#include "base/memory.h"
#include "os/program.h"
#include "os/terminal.h"

#include <stdarg.h>
#include <string.h>

static struct {
  FILE *output;
  Map warnings;
} channel;

void channel_open(void) {
  program_become_helper();                 // Luster enforces the limits, so a hung import must not outlive it
  channel.output = terminal_take_output(); // whatever a library prints stays out of the conversation
  if (!channel.output) _Exit(1);
}

void channel_send(const void *bytes, size_t size) {
  if (size && (fwrite(bytes, 1, size, channel.output) != size || fflush(channel.output) != 0)) _Exit(1);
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

Blob channel_ask_for_file(const char *name) {
  channel_say(IMPORT_NEED_FILE, name);
  return channel_receive_file();
}

#define FORMAT_TEXT(text, format)                                                                            \
  char text[IMPORT_MAX_TEXT];                                                                                \
  va_list arguments;                                                                                         \
  va_start(arguments, format);                                                                               \
  vsnprintf(text, sizeof(text), format, arguments);                                                          \
  va_end(arguments)

void channel_warn(const char *format, ...) {
  FORMAT_TEXT(text, format);
  int *count = map_slot(&channel.warnings, hash_string(0, text) | 1);
  if (*count < 0) channel_say(IMPORT_WARNING, text);
  *count = 1;
}

void channel_fail(const char *format, ...) {
  FORMAT_TEXT(text, format);
  channel_say(IMPORT_ERROR, text);
  _Exit(0);
}

void channel_fail_damaged(const char *format, ...) {
  FORMAT_TEXT(text, format);
  channel_fail("this file is damaged: %s", text);
}
