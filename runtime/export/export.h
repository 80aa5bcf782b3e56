// `luster render`: frames at a fixed step or from a take, written to pictures or a video.
#pragma once

#include "session/options.h"

// Checks that the output's name suits the frames asked for.
// Whether frames go to standard output.
bool export_is_raw(const Options *options);
// Comes before anything can print. From then on, what is printed beside raw frames goes to standard error.
void export_take_output(const Options *options);
bool export_check_options(const Options *options, Error *error);
// Settles the frames to save, once take_open has read any take.
bool export_follow_take(Options *options, Error *error);
// Gives a series the length of the videos and sounds beside a shader, and a video their rate, unless those
// were given.
void export_follow_companions(Options *options);
// Runs the open app, and leaves the outcome in its exit status.
void export_run(void);
