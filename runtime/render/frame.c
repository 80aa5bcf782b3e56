#include "render/frame.h"

#include "base/root.h"

static Frame now;
ROOT_STATE(now, LIFETIME_RUN, NULL)

const Frame *frame_now(void) { return &now; }

void frame_enter(const Frame *frame) { now = *frame; }

Frame frame_enter_top_level(void) {
  Frame outer = now;
  now = (Frame){.phase = PHASE_TOP_LEVEL,
                .is_replayed = outer.is_replayed,
                .is_unseen = outer.is_unseen,
                .drawing = outer.drawing,
                .serial = outer.serial};
  return outer;
}
