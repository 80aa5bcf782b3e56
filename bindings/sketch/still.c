#include "sketch/still.h"

#include "base/root.h"
#include "host/interpreter.h"
#include "outside/outside.h"
#include "reload/top_level.h"
#include "render/screen.h"
#include "render/shader.h"
#include "session/app.h"
#include "session/display.h"

static Frame first_frame; // a top level until there has been one
ROOT_STATE(first_frame, LIFETIME_RUN, NULL)
ROOT_REWOUND(first_frame)

void still_note_frame(void) {
  if (first_frame.phase == PHASE_TOP_LEVEL && frame_now()->phase == PHASE_STEP) first_frame = *frame_now();
}

bool still_is_shown(void) {
  return first_frame.phase == PHASE_STEP && display_settings()->keeps_picture && !screen_is_painted();
}

static void enter_unseen(Frame frame) {
  frame.is_replayed = frame.is_unseen = true;
  frame_enter(&frame);
}

bool still_redraw(lua_State *L, lua_CFunction run_callbacks, Fault *fault) {
  if (!still_is_shown()) return true;
  Frame outer = *frame_now();
  Checkpoint *before = checkpoint_take();
  for (Shader *shader = NULL; (shader = objects_next(&SHADER_TYPE, shader));) shader_forget_state(shader);
  enter_unseen(outer);
  Fault ignored = {0}; // the save itself has just got through this
  bool good = top_level_run(L, TOP_LEVEL_FIRST, &ignored) && display_settings()->keeps_picture;
  if (good) {
    enter_unseen(first_frame);
    app_begin_drawing();
    outside_enter(L);
    good = interpreter_call(L, run_callbacks, 0, 0, fault);
    outside_leave(L, good);
    screen_end(good);
  }
  Texture *picture = good ? screen_copy_canvas() : NULL;
  checkpoint_restore(before);
  checkpoint_free(before);
  frame_enter(&outer);
  if (picture) screen_set_canvas(picture);
  object_drop(picture);
  return !fault->error.message[0];
}
