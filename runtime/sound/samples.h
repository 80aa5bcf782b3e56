// A sound's samples, as stereo floats at SAMPLE_RATE. They lie in a temporary file, so any part can be read
// at once, and a long sound takes no memory.
#pragma once

#include "base/error.h"
#include "os/devices_wire.h"

#include <stddef.h>
#include <stdint.h>

typedef float Stereo[2];
typedef struct Samples Samples;

// ffmpeg decodes it on a thread, some minutes ahead of what is read. The caller has the one share. A video's
// sound is timed from its first picture. Errors name the file.
Samples *samples_load(const char *path, Error *error);
// Silence, for samples_write.
Samples *samples_new(int64_t length, Error *error);
// These two accept NULL.
Samples *samples_share(Samples *samples);
void samples_let_go(Samples *samples);
// Differs for each that was ever made.
uint64_t samples_identity(const Samples *samples);
int samples_channels(const Samples *samples);

// Waits until so many are decoded, or all, and returns the length if that is known by then; otherwise
// INT64_MAX. Unless it `waits`, any thread may call it.
int64_t samples_reach(Samples *samples, int64_t count, bool waits);
// What lies outside the sound, or is not decoded yet, is silent. Any thread may call it.
void samples_read(const Samples *samples, int64_t first, size_t count, Stereo *out);
bool samples_write(Samples *samples, int64_t first, size_t count, const Stereo *in, Error *error);
// A mark for each block, for whoever writes them to tell which are up to date. All start as 0.
uint64_t *samples_mark(Samples *samples, size_t block);
