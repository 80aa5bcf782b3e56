#include "os/windows/c_library.h"

#include "base/memory.h"

#include <errno.h>
#include <stdarg.h>
#include <stdbool.h>

void *memmem(const void *bytes, size_t size, const void *wanted, size_t wanted_size) {
  if (wanted_size == 0) return (void *)bytes;
  if (wanted_size > size) return NULL;
  const char *end = (const char *)bytes + (size - wanted_size) + 1;
  for (const char *at = bytes; (at = memchr(at, *(const char *)wanted, (size_t)(end - at))); at++)
    if (memcmp(at, wanted, wanted_size) == 0) return (void *)at;
  return NULL;
}

char *strcasestr(const char *text, const char *wanted) {
  for (size_t length = strlen(wanted); _strnicmp(text, wanted, length) != 0; text++)
    if (!*text) return NULL;
  return (char *)text;
}

char *strsep(char **rest, const char *separators) {
  char *word = *rest;
  if (!word) return NULL;
  *rest = strpbrk(word, separators);
  if (*rest) *(*rest)++ = '\0';
  return word;
}

#undef strerror
const char *windows_describe_error(int cause) {
  switch (cause) {
  case EBUSY: return "Another program has it open";
  case ELOOP: return "Too many levels of symbolic links";
  case ENOTSUP: return "Operation not supported";
  case ETIMEDOUT: return "Timed out";
  default: return strerror(cause);
  }
}

int windows_print(FILE *file, const char *format, ...) {
  char usual[1024], *text = usual; // a rescue may not allocate
  va_list arguments;
  va_start(arguments, format);
  int length = vsnprintf(usual, sizeof usual, format, arguments);
  va_end(arguments);
  if (length >= (int)sizeof usual) {
    text = memory_resize(NULL, (size_t)length + 1, 1);
    va_start(arguments, format);
    vsnprintf(text, (size_t)length + 1, format, arguments);
    va_end(arguments);
  }
  bool written = length >= 0 && fwrite(text, 1, (size_t)length, file) == (size_t)length;
  if (text != usual) free(text);
  return written ? length : -1;
}
