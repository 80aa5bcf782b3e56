// What a take decides of an export: which frames, and for a video their times and one size.
#pragma once

#include "session/options.h"

// Settles the first and last frame, or fails if the take lacks those asked for. `is_series` is whether the
// output can hold several.
bool take_export_choose_frames(Options *options, bool is_series, Error *error);
// When a frame of the take starts. One past the last gives the length.
double take_export_time(int frame);
// Which frame of a video at this rate a frame of the take first shows in. One past the last gives the length.
long long take_export_tick(int frame, double rate);
// The size in pixels, as exported, that the take keeps for longest.
void take_export_size(int *width, int *height);
