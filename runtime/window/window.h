// The one window, with its OpenGL context. Sizes are logical units unless they say pixels.
#pragma once

#include "base/error.h"
#include "window/context.h"
#include "window/event.h"

#include <stddef.h>

// Opens it hidden, makes the context current and returns its loader, or NULL.
GlLoader window_open(int width, int height, bool vsync, Error *error);
void window_close(void);
// Such as "X11 through GLFW 3.3.8". The caller frees it.
char *window_describe_system(void);
void window_show(void);

// Takes in the pending events, and returns them in order. They last until the next call.
// Finding the game controllers can be slow, so they are left alone until they are wanted.
const Event *window_poll(bool with_gamepads, size_t *count);
// Hides the pointer and lets it move without end, or frees it again. Returns the move that puts it where it
// is now, which is no movement of the user's.
Event window_capture_pointer(bool on);
// With vsync it waits for the display, but never for long, even if the window is hidden.
void window_swap(void);

void window_set_title(const char *title);
// The window takes its time over this, and may refuse. In full screen, it is the size to come back to.
// A page heeds only a size that the user or the sketch has chosen. Returns whether the matter is settled
// already.
bool window_set_size(int width, int height, bool is_chosen);
void window_toggle_fullscreen(void);
// NULL where it holds no text. The result lasts until the next call of either.
const char *window_clipboard(void);
void window_set_clipboard(const char *text);

void window_pixel_size(int *width, int *height);
// The pixels that fill the window at its density. On Wayland its own are fewer until it is on a monitor.
void window_picture_size(int *width, int *height);
// Right from the opening on, though the window is still hidden.
float window_density(void);
// 0 where it is not known.
int window_refresh_rate(void);
bool window_is_fullscreen(void);
bool window_is_minimized(void);
// Whether Esc may close it.
bool window_can_close(void);
bool window_wants_close(void);
// Whether the window needs painting again, having been uncovered or resized.
bool window_is_damaged(void);
