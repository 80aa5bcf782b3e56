#include "render/observer.h"

#include "base/log.h"

#include <assert.h>

// Each observer's own state says whether it is subscribed, so this is not reset apart from them.
static struct {
  const Observer *subscribers[MAX_OBSERVERS + 1];
  bool looks_away;
} watching;

void observer_subscribe(const Observer *observer, bool on) {
  const Observer **subscribers = watching.subscribers;
  size_t at = 0;
  while (subscribers[at] && subscribers[at] != observer) at++;
  assert(at < MAX_OBSERVERS);
  if (on) subscribers[at] = observer;
  for (; !on && subscribers[at]; at++) subscribers[at] = subscribers[at + 1];
}

void observers_look_away(bool on) { watching.looks_away = on; }

const Observer *const *observers(void) {
  return watching.subscribers + (watching.looks_away ? MAX_OBSERVERS : 0);
}

bool observers_want_culled(void) {
  for (const Observer *const *each = observers(); *each; each++)
    if ((*each)->wants_culled) return true;
  return false;
}

bool observers_want_alone(void) {
  for (const Observer *const *each = observers(); *each; each++)
    if ((*each)->wants_alone && (*each)->wants_alone()) return true;
  return false;
}

void observers_report_mistake(const char *problem, const char *advice) {
  for (const Observer *const *each = observers(); *each; each++) {
    if (!(*each)->mistake) continue;
    (*each)->mistake(problem, advice);
    return;
  }
  log_warning(NULL, 0, "%s", problem);
}
