#include "render/frame.h"

#include "base/root.h"

static Frame now;
ROOT_STATE(now, LIFETIME_RUN, NULL)

const Frame *frame_now(void) { return &now; }

void frame_enter(const Frame *frame) { now = *frame; }
