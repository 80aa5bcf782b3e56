// Drives the session: makes each Frame from the timeline, the user's input and the calendar, and hands it in.
#pragma once

#include "playback/timeline.h"
#include "session/app.h"

typedef enum { REQUEST_REDRAW, REQUEST_STEP, REQUEST_RESTART, REQUEST_KINDS } PlaybackRequest;

typedef struct {
  Input input; // gathers events for the next frame
  bool paused;
  double speed;
  // How many of each the live loop is to do in its next turn, since the inspector runs in the middle of one.
  unsigned requests[REQUEST_KINDS];
} Playback;

extern Playback playback;

// Opens the session, runs the top level and shows the window. app_close ends it.
bool playback_open(const Options *options, const Client *sketch_client, Error *error);
// Starts the saved files from nothing.
void playback_restart(void);
// Runs the next frame. `elapsed` is the real time that it stands for, unless the step is fixed.
bool playback_step(double elapsed);
// Draws the last frame again, without advancing.
void playback_redraw(void);
// Runs a line of code, which sees the next frame's time and input.
Answer playback_eval(const char *code, EvalStyle style);

// Takes input that is meant for the sketch. Among recorded frames a press or the wheel takes over from the
// recording, and so does a move if `is_deliberate`, which a mouse that crosses the window is not.
void playback_take_event(const Event *event, bool is_deliberate);
void playback_end_loop(void);
