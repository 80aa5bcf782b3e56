#include "check/observe.h"

#include "base/text.h"
#include "check/check.h"

static void note_mistake(const char *problem, const char *advice) {
  check_note_here(advice, string_copy(problem));
}

const Observer CHECK_OBSERVER = {.drew = check_draw,
                                 .dispatched = check_dispatch,
                                 .clearing = check_clear,
                                 .reading = check_read,
                                 .listing_pixels = check_pixels,
                                 .mistake = note_mistake,
                                 .wants_culled = true};
