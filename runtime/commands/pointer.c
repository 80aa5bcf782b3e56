#include "commands/pointer.h"

#include "base/root.h"
#include "inspector/inspector.h"
#include "playback/playback.h"
#include "session/run.h"
#include "window/window.h"

static bool is_let_go;
ROOT_STATE(is_let_go, LIFETIME_RUN, NULL)

bool pointer_take_event(const Event *event) {
  if (event->kind != EVENT_PRESS) return false;
  if (event->button < INPUT_MOUSE_BUTTONS) is_let_go = false;
  if (event->button != input_button("escape") || !playback.input.is_captured) return false;
  is_let_go = true;
  return !run_reads_escape();
}

static bool user_needs_it(void) {
  return is_let_go || playback.paused || playback.is_broken || playback_is_recorded() || inspector_is_open();
}

void pointer_update(void) {
  Input *input = &playback.input;
  is_let_go &= run_wants_pointer();
  bool captures = run_wants_pointer() && !(app_has_window() && user_needs_it());
  if (captures == input->is_captured) return;
  input->is_captured = captures;
  if (!app_has_window()) return;
  Event jump = window_capture_pointer(captures);
  input->mouse[0] = jump.x;
  input->mouse[1] = jump.y;
  input->has_moved = true;
}
