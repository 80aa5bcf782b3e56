#include "platform/window.h"

#include "base/array.h"
#include "base/text.h"
#include "base/utf8.h"
#include "platform/input.h"
#include "platform/keys.h"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>
#include <math.h>
#include <stdlib.h>

static GLFWwindow *window;
static ARRAY(Event) events;
static bool wants_vsync;
static int refresh_rate, swaps_owed;
static double cursor_scale; // found once a poll, since it takes round trips to the X server
static struct { int x, y, width, height; } windowed;

float window_density(void) {
  float scale = 1;
  glfwGetWindowContentScale(window, &scale, NULL);
  return scale > 0 ? scale : 1;
}

// GLFW's coordinates are pixels on X11 and logical units on Wayland.
static double coordinates_per_unit(void) {
  int width, pixels;
  glfwGetWindowSize(window, &width, NULL);
  glfwGetFramebufferSize(window, &pixels, NULL);
  return width > 0 && pixels > 0 ? (double)window_density() * width / pixels : 1;
}

static void add_button_event(int button, int action) {
  static const EventKind KINDS[] = {
      [GLFW_RELEASE] = EVENT_RELEASE, [GLFW_PRESS] = EVENT_PRESS, [GLFW_REPEAT] = EVENT_REPEAT};
  if (button >= 0) ARRAY_PUSH(events, (Event){.kind = KINDS[action], .button = button});
}

static void on_key(GLFWwindow *source, int key, int scancode, int action, int modifiers) {
  (void)source, (void)modifiers;
  add_button_event(keys_button(key, scancode), action);
}

static void on_character(GLFWwindow *source, unsigned character) {
  (void)source;
  ARRAY_PUSH(events, (Event){.kind = EVENT_CHARACTER, .character = character});
}

static void on_mouse_button(GLFWwindow *source, int button, int action, int modifiers) {
  (void)source, (void)modifiers;
  if (button <= GLFW_MOUSE_BUTTON_MIDDLE) add_button_event(INPUT_MOUSE_LEFT + button, action);
}

static void on_cursor(GLFWwindow *source, double x, double y) {
  (void)source;
  if (cursor_scale == 0) cursor_scale = coordinates_per_unit();
  ARRAY_PUSH(events, (Event){.kind = EVENT_MOVE, .x = x / cursor_scale, .y = y / cursor_scale});
}

static void on_crossing(GLFWwindow *source, int entered) {
  (void)source;
  if (!entered) ARRAY_PUSH(events, (Event){.kind = EVENT_LEAVE});
}

static void on_scroll(GLFWwindow *source, double x, double y) {
  (void)source;
  ARRAY_PUSH(events, (Event){.kind = EVENT_SCROLL, .x = x, .y = y});
}

static void on_drop(GLFWwindow *source, int count, const char **paths) {
  (void)source;
  if (count == 0) return;
  const char **copies = memory_new((size_t)count + 1, sizeof *copies);
  for (int i = 0; i < count; i++) copies[i] = string_copy(paths[i]);
  ARRAY_PUSH(events, (Event){.kind = EVENT_DROP, .paths = copies});
}

static void forget_events(void) {
  ARRAY_EACH (event, events) {
    for (const char *const *path = event->paths; path && *path; path++) free((void *)*path);
    free((void *)event->paths);
  }
  events.count = 0;
}

static void on_damage(GLFWwindow *source) {
  (void)source;
  if (swaps_owed == 0) swaps_owed = 1;
}

// A driver may not resize the back buffer until a swap, so the first picture after this can be misplaced.
static void on_resize(GLFWwindow *source, int width, int height) {
  (void)source, (void)width, (void)height;
  swaps_owed = 2;
}

static const char *last_failure(void) {
  const char *description = NULL;
  glfwGetError(&description);
  return description ? description : "no reason was given";
}

static GLFWwindow *create_window(int width, int height) {
  glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
  glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
  glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
  glfwWindowHint(GLFW_DEPTH_BITS, 0); // only finished pictures reach the window
  glfwWindowHint(GLFW_STENCIL_BITS, 0);
  glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE);
  glfwWindowHint(GLFW_SCALE_TO_MONITOR, GLFW_TRUE);
  glfwWindowHint(GLFW_AUTO_ICONIFY, GLFW_FALSE); // the editor has the focus most of the time
  glfwWindowHintString(GLFW_X11_CLASS_NAME, "Luster");
  glfwWindowHintString(GLFW_X11_INSTANCE_NAME, "luster");
  return glfwCreateWindow(width, height, "Luster", NULL, NULL);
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

GlLoader window_open(int width, int height, bool vsync, Error *error) {
  if (!glfwInit()) {
    error_set(error, "cannot open a window (%s).\nWith no display, use `luster render` or --headless",
              last_failure());
    return NULL;
  }
  window = create_window(width, height);
  if (!window) {
    error_set(error, "cannot open a window (%s).\n" CONTEXT_ADVICE, last_failure());
    glfwTerminate();
    return NULL;
  }
  wants_vsync = vsync;
  refresh_rate = fastest_refresh_rate();
  glfwSetKeyCallback(window, on_key);
  glfwSetMouseButtonCallback(window, on_mouse_button);
  glfwSetCursorPosCallback(window, on_cursor);
  glfwSetCursorEnterCallback(window, on_crossing);
  glfwSetCharCallback(window, on_character);
  glfwSetDropCallback(window, on_drop);
  glfwSetScrollCallback(window, on_scroll);
  glfwSetWindowRefreshCallback(window, on_damage);
  glfwSetFramebufferSizeCallback(window, on_resize);
  glfwMakeContextCurrent(window);
  glfwSwapInterval(vsync);
  return glfwGetProcAddress;
}

void window_close(void) {
  glfwDestroyWindow(window);
  glfwTerminate();
  window = NULL;
  forget_events();
  ARRAY_FREE(events);
}

void window_show(void) { glfwShowWindow(window); }

const Event *window_poll(size_t *count) {
  forget_events();
  cursor_scale = 0;
  glfwPollEvents();
  *count = events.count;
  return events.items;
}

void window_swap(void) {
  glfwSwapBuffers(window);
  if (swaps_owed > 0) swaps_owed--;
}

void window_set_title(const char *title) {
  char *valid = utf8_repair(title);
  glfwSetWindowTitle(window, valid);
  free(valid);
}

void window_set_size(int width, int height) {
  double scale = coordinates_per_unit();
  windowed.width = (int)lround(width * scale);
  windowed.height = (int)lround(height * scale);
  if (!window_is_fullscreen()) glfwSetWindowSize(window, windowed.width, windowed.height);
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

void window_toggle_fullscreen(void) {
  if (window_is_fullscreen()) {
    glfwSetWindowMonitor(window, NULL, windowed.x, windowed.y, windowed.width, windowed.height, 0);
  } else {
    glfwGetWindowPos(window, &windowed.x, &windowed.y);
    glfwGetWindowSize(window, &windowed.width, &windowed.height);
    GLFWmonitor *monitor = monitor_at(windowed.x + windowed.width / 2, windowed.y + windowed.height / 2);
    const GLFWvidmode *mode = monitor ? glfwGetVideoMode(monitor) : NULL;
    if (mode) glfwSetWindowMonitor(window, monitor, 0, 0, mode->width, mode->height, mode->refreshRate);
  }
  glfwSwapInterval(wants_vsync);
}

const char *window_clipboard(void) { return glfwGetClipboardString(window); }

void window_set_clipboard(const char *text) { glfwSetClipboardString(window, text); }

void window_pixel_size(int *width, int *height) { glfwGetFramebufferSize(window, width, height); }

int window_refresh_rate(void) { return refresh_rate; }

bool window_is_fullscreen(void) { return glfwGetWindowMonitor(window) != NULL; }

bool window_is_minimized(void) { return glfwGetWindowAttrib(window, GLFW_ICONIFIED); }

bool window_wants_close(void) { return glfwWindowShouldClose(window); }

bool window_is_damaged(void) { return swaps_owed > 0; }
