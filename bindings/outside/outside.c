#include "outside/outside.h"

#include "base/root.h"
#include "host/random.h"
#include "host/sources.h"
#include "outside/effects.h"
#include "outside/io_library.h"
#include "outside/logs.h"
#include "outside/os_library.h"
#include "outside/stream.h"
#include "outside/undo.h"
#include "render/frame.h"

static struct {
  struct {
    bool has_state; // a top level has run through
    int next_frame;
  } past;
  unsigned data_saves; // as the first top level found them
} outside;
ROOT_STATE(outside, LIFETIME_RUN, NULL)
ROOT_REWOUND_MEMBER(outside, past)

void outside_open(lua_State *L) {
  io_library_open(L);
  os_library_open(L);
}

void outside_start_over(void) {
  outside.past.has_state = false;
  random_start_over();
}

// A replay from nothing hears what the first top level did, though the sketch may have rewritten those files
// since. That ends once the user has saved one of them.
static void enter_top_level(lua_State *L, bool is_new) {
  unsigned data_saves = sources_watch()->data_saves;
  if (is_new && outside.past.has_state && data_saves != outside.data_saves) journal_forget_first_top_level();
  if (is_new) outside.data_saves = data_saves;
  journal_open(outside.past.has_state ? JOURNAL_LAST_TOP_LEVEL : JOURNAL_FIRST_TOP_LEVEL, is_new);
  io_begin_top_level(L);
}

// A new frame after a restore takes over from there, so what the frames after it began is dropped.
static void enter_step(int number, bool is_new) {
  journal_open(number, is_new);
  if (is_new && number >= outside.past.next_frame) {
    logs_drop_frames_from(number);
    channels_drop_frames_from(number);
  }
  outside.past.next_frame = number + 1;
}

void outside_enter(lua_State *L) {
  const Frame *frame = frame_now();
  bool is_new = !frame->is_replayed && frame->phase != PHASE_REDRAW;
  effects_enter(frame->is_unseen ? EFFECTS_SILENT : is_new ? EFFECTS_DONE : EFFECTS_WITHHELD);
  if (frame->phase == PHASE_TOP_LEVEL) enter_top_level(L, is_new);
  if (frame->phase == PHASE_STEP) enter_step(frame->number, is_new);
}

void outside_leave(lua_State *L, bool good) {
  streams_flush();
  if (good) logs_finish_headings();
  if (frame_is_top_level()) {
    io_end_top_level(L);
    outside.past.has_state |= good;
  }
  effects_ignore_own_writes();
  effects_leave();
  journal_close();
}

void outside_begin_save(void) {
  effects_ignore_own_writes();
  undo_begin();
  channels_begin_save();
}

void outside_end_save(bool kept) {
  if (!undo_is_open()) return;
  undo_end(kept);
  logs_end_save(kept);
  channels_end_save(kept);
  effects_ignore_own_writes();
}
