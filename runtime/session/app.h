// The running program. It polls nothing and reads no clock: time and input reach it in a Frame.
#pragma once

#include "glsl/glsl.h"
#include "render/frame.h"
#include "session/checkpoint.h"
#include "session/client.h"
#include "session/options.h"

// It outlasts the root, since the exit status is read after app_close.
typedef struct {
  const Options *options;
  const Client *client;
  unsigned saves, restarts; // how many the client has taken
  unsigned revision;        // differs after each save, restart or change of a parameter
  bool quitting;
  int exit_status;

  // The rest is app.c's own.
  const Client *sketch_client;
  GlslOptions glsl;
  bool is_started;
  unsigned drawings, serial;
  Checkpoint *origin;        // of a live run, from before any of the user's code
  Checkpoint *before_redraw; // while one is being drawn
  Fault asset_fault;
  Error printed_asset_fault;
  char notice[512];
  bool has_notice;
} App;

extern App app;

bool app_has_window(void);

// Opens the display, hidden, and chooses the client: `sketch_client` for a sketch, or else the viewer. The
// first frame to follow must be a top level.
bool app_open(const Options *options, const Client *sketch_client, Error *error);
// Stops, and takes other files, which a top level starts. The options must differ in nothing else but the
// dialect and the settings.
void app_switch(const Options *options);
void app_close(void);
void app_quit(int exit_status);
bool app_should_quit(void);

// Runs one frame, and returns false if a fault stands in the way. A top level throws away all that has run,
// and starts the saved files from nothing. The same frames, given again, repeat the run.
bool app_frame(const Frame *frame);
// Together these do what a top level in app_frame does, but within the run, so that its checkpoints stay
// good. They are for a live run alone.
void app_return_to_nothing(void);
bool app_start(const Frame *top_level);
// Runs a line of code between frames, with that frame's time and input.
Answer app_eval(const Frame *frame, const char *code, EvalStyle style);
// Looks for saved files, and returns whether the picture may now differ.
bool app_reload(void);
// The same after a restore, for files that have been applied before: nothing is printed or written again.
bool app_reload_again(void);
// Obeys the parameters that have moved, ahead of that frame, and looks for no saves.
bool app_tune(const Frame *next);
// Whether a script's files are newer than its running code.
bool app_is_behind(void);
// Takes the saves of shaders, images and the like, but runs no script. Returns whether there were any.
bool app_reload_assets(void);

// For the client: resets the drawing state and clears the screen.
void app_begin_drawing(void);
// For the client: a `good` drawing becomes the picture. All else that a redraw has changed is put back.
void app_end_drawing(bool good);
// For the client, before it runs the code of a save.
void app_note_save(void);

// Whether each picture depends on its Frame alone, as that of a shader without feedback does.
bool app_is_stateless(void);

// Leaves a notice for the window to show.
void app_notify(const char *format, ...) PRINTF_LIKE(1);
// Returns the last notice once, or NULL.
const char *app_take_notice(void);

// The standing faults, counting from 0; NULL past the last. The result is good until the next call.
const Fault *app_fault(size_t index);
bool app_screenshot(const char *path, Error *error);
