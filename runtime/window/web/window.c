// The window is a canvas.
#include "window/window.h"

#include "base/array.h"
#include "base/text.h"
#include "base/words.h"
#include "os/web/browser.h"
#include "window/input.h"
#include "window/web/events.h"

#include <emscripten/emscripten.h>
#include <emscripten/html5.h>

static struct {
  ARRAY(Event) waiting, taken;
  Event last_move;
  double shown[3]; // as browser_measure gave them at the last swap
  char *clipboard;
} window = {.last_move.kind = EVENT_MOVE};

// WebGL 2 has it, though OpenGL ES and so Emscripten's table do not.
void glGetBufferSubData(unsigned target, intptr_t offset, intptr_t size, void *bytes);

// The loader goes by this, and WebGL 2 has nearly all the functions of that version.
static const char *get_string(unsigned name) {
  enum { VERSION = 0x1F02 };
  const char *(*real)(unsigned name) = emscripten_webgl_get_proc_address("glGetString");
  return name == VERSION ? "3.3 as WebGL 2" : real(name);
}

static GlFunction load(const char *name) {
  if (strcmp(name, "glGetString") == 0) return (GlFunction)get_string;
  if (strcmp(name, "glGetBufferSubData") == 0) return (GlFunction)glGetBufferSubData;
  return (GlFunction)emscripten_webgl_get_proc_address(name);
}

// The picture is kept, since a paused sketch is not painted again.
GlLoader window_open(int width, int height, bool vsync, Error *error) {
  (void)width, (void)height, (void)vsync;
  EmscriptenWebGLContextAttributes attributes;
  emscripten_webgl_init_context_attributes(&attributes);
  attributes.majorVersion = 2;
  attributes.alpha = attributes.depth = attributes.antialias = false;
  attributes.preserveDrawingBuffer = true;
  EMSCRIPTEN_WEBGL_CONTEXT_HANDLE context = emscripten_webgl_create_context("canvas", &attributes);
  if (context > 0 && emscripten_webgl_make_context_current(context) == EMSCRIPTEN_RESULT_SUCCESS) return load;
  error_set(error, "this browser offers no WebGL 2, which may be turned off in its settings");
  return NULL;
}

void window_close(void) { emscripten_webgl_destroy_context(emscripten_webgl_get_current_context()); }

void window_show(void) {}

bool window_can_close(void) { return false; }

EMSCRIPTEN_KEEPALIVE void window_add_event(int kind, const char *name, double x, double y) {
  Event event = {.kind = kind, .x = x, .y = y};
  if (kind <= EVENT_RELEASE) event.button = input_button(name);
  if (kind == EVENT_CHARACTER) event.character = (uint32_t)y;
  if (kind == EVENT_GAMEPAD) event.gamepad = (int)y, event.control = words_find(GAMEPAD_CONTROL_NAMES, name);
  if (kind == EVENT_MOVE) window.last_move = event;
  if (event.button >= 0 && event.control >= 0) ARRAY_PUSH(window.waiting, event);
}

const Event *window_poll(bool with_gamepads, size_t *count) {
  if (with_gamepads) browser_poll_gamepads();
  window.taken.count = 0;
  ARRAY_EACH (event, window.waiting) ARRAY_PUSH(window.taken, *event);
  window.waiting.count = 0;
  *count = window.taken.count;
  return window.taken.items;
}

Event window_capture_pointer(bool on) {
  browser_capture_pointer(on);
  return window.last_move;
}

void window_swap(void) { browser_measure(window.shown); }

void window_set_title(const char *title) { browser_set_title(title); }

bool window_set_size(int width, int height, bool is_chosen) {
  browser_set_size(is_chosen * width, is_chosen * height);
  return true;
}

void window_toggle_fullscreen(void) { browser_toggle_fullscreen(); }

const char *window_clipboard(void) { return window.clipboard; }

EMSCRIPTEN_KEEPALIVE void window_offer_clipboard(const char *text) {
  free(window.clipboard);
  window.clipboard = string_copy(text);
}

void window_set_clipboard(const char *text) {
  window_offer_clipboard(text);
  browser_set_clipboard(window.clipboard);
}

void window_pixel_size(int *width, int *height) {
  double sizes[3];
  browser_measure(sizes);
  *width = (int)sizes[0];
  *height = (int)sizes[1];
}

void window_picture_size(int *width, int *height) { window_pixel_size(width, height); }

float window_density(void) {
  double sizes[3];
  browser_measure(sizes);
  return (float)sizes[2];
}

// The browser paces the turns, so no limit of Luster's may be reached.
int window_refresh_rate(void) { return 1000; }

bool window_is_fullscreen(void) { return browser_is_fullscreen(); }

bool window_is_minimized(void) { return false; }

bool window_wants_close(void) { return false; }

bool window_is_damaged(void) {
  double sizes[3];
  browser_measure(sizes);
  return sizes[0] != window.shown[0] || sizes[1] != window.shown[1];
}
