#include "inspector/refresh.h"

#include "base/root.h"
#include "os/clock.h"
#include "playback/playback.h"

// How long it goes on painting after the last event, which is enough for a tooltip to appear.
static const double LINGER = 0.4;

static struct {
  double busy_until; // 0 once it has been painted after that
} refresh;
ROOT_STATE(refresh, LIFETIME_CONTEXT, NULL)

void inspector_refresh(void) { refresh.busy_until = clock_now() + LINGER; }

void inspector_redraw(void) { playback.requests[REQUEST_REDRAW]++; }

bool refresh_is_wanted(void) { return refresh.busy_until > 0; }

void refresh_note_painting(void) {
  if (clock_now() > refresh.busy_until) refresh.busy_until = 0;
}
