// Gives the probe a frame to watch: the next one that is played, or the one in view, drawn again.
#pragma once

#include "debug/probe.h"
#include "render/frame.h"

// Draws the frame in view once more, under today's files, and then puts everything back.
ProbeReport probing_repeat_frame(const ProbeRequest *request);

// Has the next frame that is seen probed, and its report given to `take`. NULL withdraws the request.
void probing_await_frame(const ProbeRequest *request, void (*take)(ProbeReport report));
// For playback: runs a frame as app_frame does.
bool probing_run_frame(const Frame *frame);
