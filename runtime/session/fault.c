#include "session/fault.h"

#include "base/log.h"
#include "base/path.h"
#include "base/text.h"
#include "os/file.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_SOURCE_BYTES = 64 << 20 };

static void keep_line(Excerpt *excerpt, const char *line, size_t length) {
  char *kept = excerpt->lines[excerpt->count++];
  snprintf(kept, EXCERPT_WIDTH, "%.*s", (int)length, line);
  for (; *kept; kept++)
    if ((unsigned char)*kept < ' ' && *kept != '\t') *kept = ' '; // they would drive the terminal
}

void fault_read_excerpt(Fault *fault) {
  Excerpt *excerpt = &fault->excerpt;
  int wanted = fault->error.line;
  excerpt->first_line = wanted > EXCERPT_LINES / 2 ? wanted - EXCERPT_LINES / 2 : 1;
  excerpt->count = 0;
  Blob source;
  Error ignored;
  // Lines in saved JSON count within a pass.
  if (wanted < 1 || path_has_extension(fault->error.file, "json") ||
      !file_read(fault->error.file, MAX_SOURCE_BYTES, &source, &ignored))
    return;
  // A file with zero bytes, as in UTF-16, has no lines that are fit to show.
  const char *text = strlen(source.bytes) + 1 < source.size ? "" : string_skip_bom(source.bytes);
  const char *line = string_find_line(text, excerpt->first_line);
  for (int number = excerpt->first_line; *line && number - EXCERPT_LINES / 2 <= wanted; number++) {
    keep_line(excerpt, line, strcspn(line, "\r\n"));
    line = string_find_line(line, 2);
  }
  free(source.bytes);
}

void fault_print(const Fault *fault) {
  log_error(&fault->error);
  int index = fault->error.line - fault->excerpt.first_line;
  if (index >= 0 && index < fault->excerpt.count)
    log_info("%5d | %s", fault->error.line, fault->excerpt.lines[index]);
  for (const char *line = fault->trace; *line;) {
    size_t length = strcspn(line, "\n");
    log_info("        %.*s", (int)length, line);
    line += length + (line[length] != '\0');
  }
  if (fault->advice) log_info("%s", fault->advice);
}
