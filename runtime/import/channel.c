#include "import/channel.h"

#include "base/memory.h"

#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

static FILE *output;

void channel_open(void) {
  prctl(PR_SET_PDEATHSIG, SIGKILL); // Luster enforces the limits, so a hung import must not outlive it
  setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
  output = fdopen(dup(STDOUT_FILENO), "wb");
  if (!output) _Exit(1);
  dup2(STDERR_FILENO, STDOUT_FILENO); // whatever a library prints stays out of the conversation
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
