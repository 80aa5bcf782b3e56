#include "inspector/time_bar.h"

#include "inspector/refresh.h"
#include "inspector/ui/ui.h"
#include "inspector/ui/ui_dock.h"
#include "playback/playback.h"

#include <math.h>
#include <stdio.h>

static const char *const SPEED_NAMES[] = {"0.1×", "0.25×", "0.5×", "1×", "2×", "4×", NULL};
static const double SPEEDS[] = {0.1, 0.25, 0.5, 1, 2, 4};
static const float SPEED_WIDTH = 3.2F;
static const double SHORTEST_TIMELINE = 10;

static const char SCRUBBING[] = "Scrubbing moves the clock alone. Variables, particles and feedback keep "
                                "their state; restart resets them.";

static bool button(UiIcon icon, const char *name, bool lit, const char *tip) {
  bool clicked = ui_icon_button(icon, name, lit);
  ui_tooltip(tip);
  return clicked;
}

static void draw_clock(float room) {
  char seconds[32], frame[32];
  snprintf(seconds, sizeof seconds, "%.2f s", timeline_shown().time);
  snprintf(frame, sizeof frame, "frame %d", timeline_shown().number);
  room -= ui_text_width(seconds) + 0.5F;
  if (room <= 0) return;
  ui_same_line();
  ui_text(UI_PLAIN, seconds);
  if (ui_text_width(frame) > room) snprintf(frame, sizeof frame, "#%d", timeline_shown().number);
  if (ui_text_width(frame) > room) return;
  ui_same_line();
  ui_text(UI_DIM, frame);
}

static void draw_speed(void) {
  int chosen = 0;
  for (int i = 0; SPEED_NAMES[i]; i++)
    if (SPEEDS[i] == playback.speed) chosen = i;
  chosen = ui_menu_button("Speed", SPEED_NAMES, chosen, SPEED_WIDTH);
  ui_tooltip("Speed");
  if (chosen >= 0) playback.speed = SPEEDS[chosen];
}

void time_bar_draw_controls(float reserved) {
  float clock_room = ui_room_width() - 3 * ui_icon_width() - SPEED_WIDTH - reserved;
  if (playback.paused ? button(ICON_PLAY, "Play", true, "Play (F6)")
                      : button(ICON_PAUSE, "Pause", false, "Pause (F6)"))
    playback.paused = !playback.paused;
  ui_same_line_for_icon();
  if (button(ICON_STEP, "Step", false, "Step one frame (F7)")) playback.requests[REQUEST_STEP]++;
  ui_same_line_for_icon();
  if (button(ICON_RESTART, "Restart", false, "Restart from the saved files (F5)"))
    playback.requests[REQUEST_RESTART]++;
  draw_clock(clock_room);
  ui_same_line_from_right(reserved + SPEED_WIDTH);
  draw_speed();
}

// The bar doubles as the run outgrows it, and a seek to its end does not count, so it holds still under a
// drag.
void time_bar_draw_timeline(void) {
  double time = timeline_shown().time, end = SHORTEST_TIMELINE;
  while (end < timeline_furthest_time()) end *= 2;
  ui_push_disabled(timeline_next_number() == 0);
  bool held = ui_timeline("Time", &time, timeline_furthest_time(), end);
  ui_pop_disabled();
  if (held) {
    playback.paused = true;
    if (timeline_seek(time)) inspector_redraw();
  }
  if (timeline_is_scrubbed())
    ui_caption(SCRUBBING);
  else
    ui_tooltip(SCRUBBING);
}
