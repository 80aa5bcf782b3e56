// Drives the session: makes each Frame, from the take or else from the timeline, the user's input and the
// calendar, and hands it in.
#pragma once

#include "base/text.h"
#include "playback/timeline.h"
#include "session/app.h"

typedef enum {
  REQUEST_REDRAW,
  REQUEST_STEP,
  REQUEST_STEP_BACK,
  REQUEST_RESTART,
  REQUEST_REPLAY,
  REQUEST_SEEK, // to `sought`
  REQUEST_KINDS
} PlaybackRequest;

typedef struct {
  char *code;
  EvalStyle style;
} Eval;

typedef struct {
  Input input; // gathers events for the next new frame
  bool paused;
  double speed;
  // Frame `first` follows frame `end` - 1. There is no loop while `end` is 0.
  struct {
    int first, end;
  } loop;
  // How many of each the live loop is to do in its next turn, since the inspector runs in the middle of one.
  unsigned requests[REQUEST_KINDS];
  int sought;
  bool wants_restart; // the sketch has asked for one, which a save that fails takes back

  // The rest is for this folder.
  bool is_live;           // the next frame takes `input`, even where the take has one
  Text typed;             // what has not yet fitted into a frame's input
  bool is_broken;         // a frame has failed, and left the state half changed
  ARRAY(Eval) late_evals; // those that have changed it since
  int frames_run;         // those below this have run before
  int frames_played;      // how many of the take's were played, and not just made up for a seek
} Playback;

extern Playback playback;

// Opens the session, runs the top level and shows the window. app_close ends it.
bool playback_open(const Options *options, const Client *sketch_client, Error *error);
// Starts the saved files from nothing, with a new take.
void playback_restart(void);
// Runs the next frame. `elapsed` is the real time that a new one stands for, unless the step is fixed.
bool playback_step(double elapsed);
// Runs the next frame as if it came later by a share of its step, printing and writing nothing. The caller
// then restores a checkpoint, unless it fails.
bool playback_step_aside(double share);
// Draws the last frame again, without advancing.
void playback_redraw(void);
// Runs a line of code, which sees the next frame's time and input.
Answer playback_eval(const char *code, EvalStyle style);
// Obeys saves and parameters, and returns whether the picture may now differ. With `again`, the files have
// been applied before, to another moment.
bool playback_reload(bool again);

// Takes input that is meant for the sketch. Among recorded frames a click or key takes over from the
// recording. So does any event that `is_deliberate`, which a mouse that crosses the window is not.
void playback_take_event(const Event *event, bool is_deliberate);
// The same for text, which must be UTF-8.
void playback_type(const char *text, bool is_deliberate);
// Whether the next frame comes from the take.
bool playback_is_recorded(void);
void playback_end_loop(void);

// For seeks.

// Runs the next recorded frame unseen. The history takes it for good only if it `commits`.
bool playback_catch_up(bool commits);
// Adds the next frame to the take as one that was never played. It runs only if it `is_shown`.
void playback_pass_frame(bool is_shown);
// For the state before a failed frame: runs what was evaluated after the failure, and forgets it.
void playback_repeat_late_evals(void);
void playback_forget_late_evals(void);
// Leaves the recording, with the keys and buttons that the user really holds.
void playback_go_live(void);
