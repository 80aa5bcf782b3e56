#include "window/window.h"

#include "base/array.h"
#include "base/text.h"
#include "base/utf8.h"
#include "window/gamepads.h"
#include "window/input.h"
#include "window/keys.h"
#include "window/wayland.h"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>

#if defined _WIN32
#define USUAL_SYSTEM "Windows"
#elif defined __APPLE__
#define USUAL_SYSTEM "macOS"
#else
#define USUAL_SYSTEM "X11"
#endif

typedef struct {
  int x, y, width, height;
} Box;

// On X11 a captured pointer that enters the window jumps there, which is no movement of the user's.
typedef struct {
  double last[2], jumped[2];
  bool has_entered;
} Captured;

typedef struct {
  GLFWwindow *handle;
  ARRAY(Event) events;
  bool on_wayland, wants_vsync, resized_in_full_screen;
  int refresh_rate, swaps_owed;
  double cursor_scale; // found once a poll, since it takes round trips to the X server
  // Asking for these takes round trips too, so they are kept until an event or a request may change them.
  struct {
    bool are_known, is_minimized;
    int width, height; // pixels
  } facts;
  Box windowed;
  Captured captured;
} Window;

static Window window;

static float content_scale(void) {
  float scale = 1;
  glfwGetWindowContentScale(window.handle, &scale, NULL);
  return scale > 0 ? scale : 1;
}

float window_density(void) {
  float scale = content_scale();
  return window.on_wayland && scale == 1 ? wayland_unplaced_scale() : scale;
}

// GLFW's coordinates are pixels on X11 and logical units on Wayland.
static double coordinates_per_unit(void) {
  int width, pixels;
  glfwGetWindowSize(window.handle, &width, NULL);
  glfwGetFramebufferSize(window.handle, &pixels, NULL);
  return width > 0 && pixels > 0 ? (double)content_scale() * width / pixels : 1;
}

static void add_button_event(int button, int action) {
  static const EventKind KINDS[] = {
      [GLFW_RELEASE] = EVENT_RELEASE, [GLFW_PRESS] = EVENT_PRESS, [GLFW_REPEAT] = EVENT_REPEAT};
  if (button >= 0) ARRAY_PUSH(window.events, (Event){.kind = KINDS[action], .button = button});
}

static void on_key(GLFWwindow *source, int key, int scancode, int action, int modifiers) {
  (void)source, (void)modifiers;
  add_button_event(keys_button(key, scancode), action);
}

static void on_character(GLFWwindow *source, unsigned character) {
  (void)source;
  ARRAY_PUSH(window.events, (Event){.kind = EVENT_CHARACTER, .character = character});
}

static void on_mouse_button(GLFWwindow *source, int button, int action, int modifiers) {
  (void)source, (void)modifiers;
  if (button <= GLFW_MOUSE_BUTTON_MIDDLE) add_button_event(INPUT_MOUSE_LEFT + button, action);
}

static void add_event(Event event) { ARRAY_PUSH(window.events, event); }

static Event move_to(double x, double y) {
  if (window.cursor_scale == 0) window.cursor_scale = coordinates_per_unit();
  return (Event){.kind = EVENT_MOVE, .x = x / window.cursor_scale, .y = y / window.cursor_scale};
}

static void on_cursor(GLFWwindow *source, double x, double y) {
  (void)source;
  double given[] = {x, y};
  for (int i = 0; i < 2; i++) {
    if (window.captured.has_entered) window.captured.jumped[i] = given[i] - window.captured.last[i];
    window.captured.last[i] = given[i] - window.captured.jumped[i];
  }
  window.captured.has_entered = false;
  add_event(move_to(window.captured.last[0], window.captured.last[1]));
}

static void on_crossing(GLFWwindow *source, int entered) {
  window.captured.has_entered = entered && glfwGetInputMode(source, GLFW_CURSOR) == GLFW_CURSOR_DISABLED;
  if (!entered) ARRAY_PUSH(window.events, (Event){.kind = EVENT_LEAVE});
}

static void on_scroll(GLFWwindow *source, double x, double y) {
  (void)source;
  ARRAY_PUSH(window.events, (Event){.kind = EVENT_SCROLL, .x = x, .y = y});
}

static void on_drop(GLFWwindow *source, int count, const char **paths) {
  (void)source;
  if (count == 0) return;
  const char **copies = memory_new((size_t)count + 1, sizeof *copies);
  for (int i = 0; i < count; i++) copies[i] = string_copy(paths[i]);
  ARRAY_PUSH(window.events, (Event){.kind = EVENT_DROP, .paths = copies});
}

static void forget_events(void) {
  ARRAY_EACH (event, window.events) {
    for (const char *const *path = event->paths; path && *path; path++) free((void *)*path);
    free((void *)event->paths);
  }
  window.events.count = 0;
}

static void on_damage(GLFWwindow *source) {
  (void)source;
  if (window.swaps_owed == 0) window.swaps_owed = 1;
}

// A driver may not resize the back buffer until a swap, so the first picture after this can be misplaced.
static void on_resize(GLFWwindow *source, int width, int height) {
  (void)source, (void)width, (void)height;
  window.swaps_owed = 2;
  window.facts.are_known = false;
}

static void on_minimize(GLFWwindow *source, int is_minimized) {
  (void)source, (void)is_minimized;
  window.facts.are_known = false;
}

static void find_facts(void) {
  if (window.facts.are_known) return;
  glfwGetFramebufferSize(window.handle, &window.facts.width, &window.facts.height);
  window.facts.is_minimized = glfwGetWindowAttrib(window.handle, GLFW_ICONIFIED);
  window.facts.are_known = true;
}

static const char *last_failure(void) {
  const char *description = NULL;
  glfwGetError(&description);
  return description ? description : "no reason was given";
}

static void set_hints(void) {
  glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
  glfwWindowHint(GLFW_DEPTH_BITS, 0); // only finished pictures reach the window
  glfwWindowHint(GLFW_STENCIL_BITS, 0);
  glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE);
  glfwWindowHint(GLFW_SCALE_TO_MONITOR, GLFW_TRUE);
  glfwWindowHint(GLFW_AUTO_ICONIFY, GLFW_FALSE); // the editor has the focus most of the time
  glfwWindowHintString(GLFW_X11_CLASS_NAME, "Luster");
  glfwWindowHintString(GLFW_X11_INSTANCE_NAME, "luster");
#ifdef GLFW_WAYLAND_APP_ID
  glfwWindowHintString(GLFW_WAYLAND_APP_ID, "luster");
#endif
}

static void hint_version(int version) {
  glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, version / 10);
  glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, version % 10);
}

static int version_of(GLFWwindow *handle) {
  return 10 * glfwGetWindowAttrib(handle, GLFW_CONTEXT_VERSION_MAJOR) +
         glfwGetWindowAttrib(handle, GLFW_CONTEXT_VERSION_MINOR);
}

// Tries each version from `highest` down to `lowest`, both written as 43 is for 4.3.
static GLFWwindow *try_versions(int width, int height, int highest, int lowest) {
  GLFWwindow *handle = NULL;
  for (size_t i = 0; i < COUNT_OF(CONTEXT_VERSIONS) && !handle; i++) {
    int version = 10 * CONTEXT_VERSIONS[i].major + CONTEXT_VERSIONS[i].minor;
    if (version > highest || version < lowest) continue;
    hint_version(version);
    handle = glfwCreateWindow(width, height, "Luster", NULL, NULL);
  }
  return handle;
}

// A refused window costs as much as a made one, so the first request is one that most drivers grant. A driver
// that answers it with a higher version has given its highest.
static GLFWwindow *create_window(int width, int height) {
  enum { COMMON = 43 };
  set_hints();
  GLFWwindow *handle = try_versions(width, height, COMMON, 0);
  if (!handle || version_of(handle) != COMMON) return handle;
  GLFWwindow *higher = try_versions(width, height, INT_MAX, COMMON + 1);
  hint_version(COMMON); // for any later window
  if (higher) glfwDestroyWindow(handle);
  return higher ? higher : handle;
}

static int fastest_refresh_rate(void) {
  int count = 0, fastest = 0;
  GLFWmonitor **monitors = glfwGetMonitors(&count);
  for (int i = 0; i < count; i++) {
    const GLFWvidmode *mode = glfwGetVideoMode(monitors[i]);
    if (mode && mode->refreshRate > fastest) fastest = mode->refreshRate;
  }
  return fastest;
}

static void set_swap_interval(void) { glfwSwapInterval(window.wants_vsync && !window.on_wayland); }

GlLoader window_open(int width, int height, bool vsync, Error *error) {
  if (!glfwInit()) {
    error_set(error, "cannot open a window (%s).\nWith no display, use `luster render` or --headless",
              last_failure());
    return NULL;
  }
  window.handle = create_window(width, height);
  if (!window.handle) {
    error_set(error, "cannot open a window (%s).\n" CONTEXT_ADVICE, last_failure());
    glfwTerminate();
    return NULL;
  }
  window.on_wayland = wayland_open(window.handle);
  window.wants_vsync = vsync;
  window.refresh_rate = fastest_refresh_rate();
  glfwSetKeyCallback(window.handle, on_key);
  glfwSetMouseButtonCallback(window.handle, on_mouse_button);
  glfwSetCursorPosCallback(window.handle, on_cursor);
  glfwSetCursorEnterCallback(window.handle, on_crossing);
  glfwSetCharCallback(window.handle, on_character);
  glfwSetDropCallback(window.handle, on_drop);
  glfwSetScrollCallback(window.handle, on_scroll);
  glfwSetWindowRefreshCallback(window.handle, on_damage);
  glfwSetFramebufferSizeCallback(window.handle, on_resize);
  glfwSetWindowIconifyCallback(window.handle, on_minimize);
  glfwMakeContextCurrent(window.handle);
  set_swap_interval();
  return glfwGetProcAddress;
}

void window_close(void) {
  wayland_close();
  glfwDestroyWindow(window.handle);
  glfwTerminate();
  forget_events();
  ARRAY_FREE(window.events);
  window = (Window){0};
}

char *window_describe_system(void) {
  int major, minor, revision;
  glfwGetVersion(&major, &minor, &revision);
  return string_format("%s through GLFW %d.%d.%d", window.on_wayland ? "Wayland" : USUAL_SYSTEM, major, minor,
                       revision);
}

void window_show(void) {
  if (window.on_wayland) wayland_discard_buffer();
  glfwShowWindow(window.handle);
  window.facts.are_known = false;
}

const Event *window_poll(bool with_gamepads, size_t *count) {
  forget_events();
  window.cursor_scale = 0;
  if (window.on_wayland && wayland_is_lost())
    glfwSetWindowShouldClose(window.handle, GLFW_TRUE);
  else
    glfwPollEvents();
  if (with_gamepads) gamepads_poll(add_event);
  *count = window.events.count;
  return window.events.items;
}

Event window_capture_pointer(bool on) {
  double x, y;
  glfwSetInputMode(window.handle, GLFW_CURSOR, on ? GLFW_CURSOR_DISABLED : GLFW_CURSOR_NORMAL);
  glfwGetCursorPos(window.handle, &x, &y);
  window.captured = (Captured){.last = {x, y}};
  return move_to(x, y);
}

void window_swap(void) {
  if (window.on_wayland) wayland_await_frame(window.wants_vsync);
  glfwSwapBuffers(window.handle);
  if (window.swaps_owed > 0) window.swaps_owed--;
}

void window_set_title(const char *title) {
  char *valid = utf8_repair(title);
  glfwSetWindowTitle(window.handle, valid);
  free(valid);
}

bool window_set_size(int width, int height, bool is_chosen) {
  (void)is_chosen;
  double scale = coordinates_per_unit();
  window.windowed.width = (int)lround(width * scale);
  window.windowed.height = (int)lround(height * scale);
  window.resized_in_full_screen = window_is_fullscreen();
  window.facts.are_known = false;
  // On Wayland GLFW resizes even a maximised window, which the protocol forbids.
  bool is_fixed = window.on_wayland && glfwGetWindowAttrib(window.handle, GLFW_MAXIMIZED);
  if (!window_is_fullscreen() && !is_fixed)
    glfwSetWindowSize(window.handle, window.windowed.width, window.windowed.height);
  return false;
}

static GLFWmonitor *monitor_at(int x, int y) {
  int count = 0;
  GLFWmonitor **monitors = glfwGetMonitors(&count);
  for (int i = 0; i < count; i++) {
    int left, top;
    glfwGetMonitorPos(monitors[i], &left, &top);
    const GLFWvidmode *mode = glfwGetVideoMode(monitors[i]);
    if (mode && x >= left && x < left + mode->width && y >= top && y < top + mode->height) return monitors[i];
  }
  return glfwGetPrimaryMonitor();
}

static void enter_fullscreen(void) {
  Box *box = &window.windowed;
  glfwGetWindowPos(window.handle, &box->x, &box->y);
  glfwGetWindowSize(window.handle, &box->width, &box->height);
  window.resized_in_full_screen = false;
  GLFWmonitor *monitor = monitor_at(box->x + box->width / 2, box->y + box->height / 2);
  const GLFWvidmode *mode = monitor ? glfwGetVideoMode(monitor) : NULL;
  if (mode) glfwSetWindowMonitor(window.handle, monitor, 0, 0, mode->width, mode->height, mode->refreshRate);
}

static void leave_fullscreen(void) {
  const Box *box = &window.windowed;
  glfwSetWindowMonitor(window.handle, NULL, box->x, box->y, box->width, box->height, 0);
  if (!window.on_wayland || !window.resized_in_full_screen) return;
  wayland_roundtrip(); // in which the compositor restores the size that it remembers
  glfwSetWindowSize(window.handle, box->width, box->height);
}

void window_toggle_fullscreen(void) {
  (window_is_fullscreen() ? leave_fullscreen : enter_fullscreen)();
  window.facts.are_known = false;
  set_swap_interval();
}

const char *window_clipboard(void) { return glfwGetClipboardString(window.handle); }

void window_set_clipboard(const char *text) { glfwSetClipboardString(window.handle, text); }

void window_pixel_size(int *width, int *height) {
  find_facts();
  *width = window.facts.width;
  *height = window.facts.height;
}

void window_picture_size(int *width, int *height) {
  window_pixel_size(width, height);
  float shortfall = window_density() / content_scale();
  *width = (int)lroundf((float)*width * shortfall);
  *height = (int)lroundf((float)*height * shortfall);
}

int window_refresh_rate(void) { return window.refresh_rate; }

bool window_is_fullscreen(void) { return glfwGetWindowMonitor(window.handle) != NULL; }

bool window_is_minimized(void) {
  find_facts();
  return window.facts.is_minimized;
}

bool window_can_close(void) { return true; }

bool window_wants_close(void) { return glfwWindowShouldClose(window.handle); }

bool window_is_damaged(void) { return window.swaps_owed > 0; }
