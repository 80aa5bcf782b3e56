// The running program: its clock, its input and its frames.
#pragma once

#include "session/client.h"
#include "session/options.h"
#include "window/input.h"

typedef struct {
  const Options *options;
  const Client *client;
  Input input;
  int frame; // the one being run, or else the next
  double time, delta;
  double speed, furthest_time;
  bool paused, redrawing;
  bool scrubbed;            // since the last step
  unsigned saves, restarts; // how many the client has taken
  unsigned revision;        // differs after each save, restart or change of a parameter
  bool reads_escape;        // the sketch does, so the key is not Luster's
  unsigned escape_read_in;  // the last save whose code has read it
  bool quitting;
  int exit_status;
} App;

extern App app;

static const double APP_USUAL_STEP = 1.0 / 60;

// A run with no window keeps a clock and a calendar of its own, so that it repeats: in UTC, from noon on
// 1 January 2024.
enum { APP_FIXED_DATE = 1704110400 };
bool app_has_window(void);

// Opens the display and starts the client: `sketch_client` for a sketch, or else the viewer.
bool app_open(const Options *options, const Client *sketch_client, Error *error);
// The first half of that: the window stays hidden, and the client is yet to start.
bool app_prepare(const Options *options, const Client *sketch_client, Error *error);
void app_close(void);
void app_restart(void);
// Starts afresh on other files. The options must differ in nothing else but the dialect and the settings.
void app_switch(const Options *options);
void app_quit(int exit_status);
bool app_should_quit(void);

// Looks for saved files, and returns whether the picture may now differ.
bool app_reload(void);
// Runs the next frame. `elapsed` is the real time that it stands for, unless the step is fixed.
bool app_step(double elapsed);
// At a fixed step, makes `frame` the next one, without running those before it.
void app_skip_to(int frame);
// Draws the last frame again, without advancing.
void app_redraw(void);
// The time of the frame in view.
double app_shown_time(void);
// Gives that frame another time and a number to suit, and changes nothing else. Returns whether they moved.
bool app_seek(double time);
// For the client: resets the drawing state and clears the screen.
void app_begin_drawing(void);

// The standing faults, counting from 0; NULL past the last. The result is good until the next call.
const Fault *app_fault(size_t index);
bool app_screenshot(const char *path, Error *error);
