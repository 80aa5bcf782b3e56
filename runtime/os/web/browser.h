// What the player asks of its page. web/src/host.ts supplies these.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// The canvas's width and height in pixels, and its density.
void browser_measure(double sizes[3]);
// In logical units. Zeros let the canvas fill the room that it has.
void browser_set_size(int width, int height);
void browser_set_title(const char *title);
void browser_toggle_fullscreen(void);
bool browser_is_fullscreen(void);
void browser_capture_pointer(bool on);
void browser_set_clipboard(const char *text);
// Sends an event for each control that has moved.
void browser_poll_gamepads(void);

// Gives what luster-devices would for that job, opening the device at the first call. Returns how many bytes,
// or -1 with the cause in `bytes`.
int browser_read_device(const char *job, void *bytes, int size);
void browser_close_device(const char *job);

// How long it is until the samples given next are heard, or -1 while the browser allows no sound.
double browser_speaker_lead(void);
void browser_play(const float *stereo, int count);

// Fills in the width, height, duration and rate, and whether it has alpha and sound. Returns 0 for a file of
// which the export has made no video.
int browser_open_video(const char *path, double facts[6]);
void browser_close_video(int video);
// Heads for that position, and returns the time of the frame that it has now.
double browser_steer_video(int video, double position, bool loops);
// The same for a camera, whose pictures have that size. Its frame's time is -1 until it has one.
int browser_open_camera(int width, int height);
// Gives RGBA, in rows from the bottom. `time` is that of the frame that it has now, or 0 for its first.
void browser_read_video(int video, double time, uint8_t *pixels);
