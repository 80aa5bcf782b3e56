#include "formats/video/ffmpeg.h"

#include "base/text.h"

#include <stdarg.h>
#include <stdio.h>

void ffmpeg_add(CommandLine *line, const char *format, ...) {
  char words[2048];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(words, sizeof words, format, arguments);
  va_end(arguments);
  for (char *word, *rest = words; (word = strsep(&rest, " "));)
    if (*word) ARRAY_PUSH(*line, string_copy(word));
}

void ffmpeg_add_path(CommandLine *line, const char *path) {
  ARRAY_PUSH(*line, string_format("file:%s", path));
}

void ffmpeg_add_input(CommandLine *line, const char *path) {
  ffmpeg_add(line, "-protocol_whitelist file -i");
  ffmpeg_add_path(line, path);
}

bool ffmpeg_start(Process *process, CommandLine *line, bool is_sheltered, Error *error) {
  ARRAY_PUSH(*line, NULL);
  bool started = (is_sheltered ? process_start_sheltered
                               : process_start)(process, (const char *const *)line->items, error);
  ARRAY_EACH (word, *line) free(*word);
  ARRAY_FREE(*line);
  return started ||
         error_set(error, "%s (sound and video need ffmpeg installed and on the PATH)", error->message);
}

// ffmpeg's first complaint names the cause, and the rest follow from it.
bool ffmpeg_blame_file(const Process *process, const char *path, Error *error) {
  const char *cause = process->complaints;
  if (!*cause) return error_at(error, path, 0, "cannot read it: %s", error->message);
  if (strlen(cause) == PROCESS_QUOTED_BYTES - 1) cause = process_last_word(process, error);
  char *own_name = string_format("file:%s: ", path);
  if (string_starts_with(cause, own_name)) cause += strlen(own_name);
  free(own_name);
  while (*cause == '[' && strstr(cause, "] ")) cause = strstr(cause, "] ") + 2;
  return error_at(error, path, 0, "it is cut short, damaged or of a kind that ffmpeg cannot read (%.*s)",
                  (int)strcspn(cause, "\r\n"), cause);
}
