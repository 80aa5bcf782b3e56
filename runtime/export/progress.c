#include "export/progress.h"

#include "os/clock.h"
#include "os/descriptor.h"
#include "os/terminal.h"

#include <math.h>
#include <stdio.h>

static const char FULL_BAR[] = "########################", WIPE_LINE[] = "\r\033[K";
static const double REDRAW_SECONDS = 0.1;

static char error_buffer[BUFSIZ];

Progress progress_start(int total_frames) {
  bool visible = total_frames > 1 && terminal_is_behind(DESCRIPTOR_ERROR);
  if (visible) setvbuf(stderr, error_buffer, _IOLBF, sizeof error_buffer);
  return (Progress){visible, total_frames, clock_now(), -INFINITY};
}

// A line that wrapped could not be wiped.
static int room_on_line(void) {
  int columns = terminal_columns();
  return (columns ? columns : 80) - 1;
}

// The wipe stays in the streams' buffers, and so goes out just ahead of whatever is printed next.
static void draw(const char *line) {
  fflush(stdout);
  fprintf(stderr, "%.*s", room_on_line(), line);
  fflush(stderr);
  fputs(WIPE_LINE, stderr);
  if (terminal_is_behind(DESCRIPTOR_OUTPUT)) fputs(WIPE_LINE, stdout);
}

void progress_show(Progress *progress, int frames_done) {
  double now = clock_now(), share = (double)frames_done / progress->total;
  bool is_last = frames_done == progress->total;
  if (!progress->visible || (now - progress->drawn_at < REDRAW_SECONDS && !is_last)) return;
  progress->drawn_at = now;
  long left = lround(ceil((now - progress->started_at) * (1 - share) / share));
  char outlook[48] = "finishing", line[128];
  if (!is_last) snprintf(outlook, sizeof outlook, "%ld:%02ld left", left / 60, left % 60);
  int width = sizeof FULL_BAR - 1;
  snprintf(line, sizeof line, "[%-*.*s] %d/%d frames, %s", width, (int)(share * width), FULL_BAR, frames_done,
           progress->total, outlook);
  draw(line);
}

void progress_end(const Progress *progress) {
  if (!progress->visible) return;
  fflush(stdout);
  fflush(stderr);
}
