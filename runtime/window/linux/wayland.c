#include "window/wayland.h"

#include "os/clock.h"
#include "os/descriptor.h"
#include "os/program.h"

#define GLFW_INCLUDE_NONE
#include <EGL/egl.h>
#include <GLFW/glfw3.h>
#include <math.h>
#include <wayland-client.h>

// A hidden window gets no frame callbacks, and so runs one frame in each wait.
static const double LONGEST_WAIT = 0.05;
// A callback that is this late means that the window is hidden, which slows even a run with no vsync.
static const double HIDDEN_AFTER = 0.25;

// A compositor has put a window on a monitor by the time that it has asked for this many frames.
enum { FRAMES_TO_PLACE = 4 };
// How long the probe may take over that, since a locked screen shows nothing.
static const double PROBE_PATIENCE = 1;

typedef struct {
  struct wl_surface *proxy;  // a wrapper, whose callbacks go to our queue
  struct wl_callback *frame; // NULL once it has come
  double frame_asked_at;
  int frames_shown; // counted up to FRAMES_TO_PLACE
} Surface;

typedef struct {
  struct wl_display *display;
  struct wl_event_queue *queue; // of our own, so that waiting runs none of GLFW's handlers
  struct wl_surface *(*get_surface)(GLFWwindow *window);
  Surface surface;
  float probed_scale; // 0 unless a probe has found it
} Wayland;

static Wayland wayland;

static Surface surface_open(GLFWwindow *window) {
  Surface surface = {.proxy = wl_proxy_create_wrapper(wayland.get_surface(window))};
  wl_proxy_set_queue((struct wl_proxy *)surface.proxy, wayland.queue);
  return surface;
}

static void surface_close(Surface *surface) {
  if (surface->frame) wl_callback_destroy(surface->frame);
  wl_proxy_wrapper_destroy(surface->proxy);
}

static void on_frame(void *data, struct wl_callback *callback, uint32_t time) {
  (void)time;
  Surface *surface = data;
  wl_callback_destroy(callback);
  surface->frame = NULL;
  if (surface->frames_shown < FRAMES_TO_PLACE) surface->frames_shown++;
}

// Returns false if nothing came in time, a signal came first, or the compositor has gone.
static bool dispatch(double patience) {
  if (wl_display_prepare_read_queue(wayland.display, wayland.queue) == 0) {
    wl_display_flush(wayland.display);
    if (!descriptor_await_input(wl_display_get_fd(wayland.display), patience)) {
      wl_display_cancel_read(wayland.display);
      return false;
    }
    if (wl_display_read_events(wayland.display) < 0) return false;
  }
  return wl_display_dispatch_queue_pending(wayland.display, wayland.queue) >= 0;
}

static void await_frame(Surface *surface, double patience) {
  static const struct wl_callback_listener LISTENER = {on_frame};
  double deadline = clock_now() + patience;
  while (surface->frame && dispatch(deadline - clock_now()) && clock_now() < deadline) continue;
  if (surface->frame) return;
  surface->frame = wl_surface_frame(surface->proxy);
  surface->frame_asked_at = clock_now();
  wl_callback_add_listener(surface->frame, &LISTENER, surface);
}

// `pick` is fminf or fmaxf.
static float monitor_scale(float (*pick)(float, float)) {
  int count = 0;
  GLFWmonitor **monitors = glfwGetMonitors(&count);
  float picked = 1;
  for (int i = 0; i < count; i++) {
    float scale = 1;
    glfwGetMonitorContentScale(monitors[i], &scale, NULL);
    picked = i == 0 ? scale : pick(picked, scale);
  }
  return fmaxf(picked, 1);
}

// Only a window that is shown learns its scale: the compositor chooses the monitor, and monitors round a
// fractional scale up. The sketch's window has no size yet, so one of a single pixel goes first. Its size is
// fixed, which keeps it out of a tiled layout.
static float probe_scale(void) {
  glfwWindowHint(GLFW_RESIZABLE, GLFW_FALSE);
  glfwWindowHint(GLFW_DECORATED, GLFW_FALSE);
  GLFWwindow *probe = glfwCreateWindow(1, 1, "Luster", NULL, NULL);
  if (!probe) return 0;
  Surface surface = surface_open(probe);
  glfwMakeContextCurrent(probe);
  glfwSwapInterval(0);
  glfwShowWindow(probe);
  float scale = 1;
  double deadline = clock_now() + PROBE_PATIENCE;
  while (scale == 1 && surface.frames_shown < FRAMES_TO_PLACE && clock_now() < deadline) {
    await_frame(&surface, LONGEST_WAIT);
    glfwSwapBuffers(probe);
    if (wl_display_roundtrip(wayland.display) < 0) break;
    glfwGetWindowContentScale(probe, &scale, NULL);
  }
  surface_close(&surface);
  glfwDestroyWindow(probe);
  return scale != 1 || surface.frames_shown == FRAMES_TO_PLACE ? scale : 0;
}

// A GLFW that was built for X11 alone lacks these functions, and either build may be installed at run time.
bool wayland_open(GLFWwindow *window) {
  struct wl_display *(*get_display)(void) = program_find_function("glfwGetWaylandDisplay");
  wayland.get_surface = program_find_function("glfwGetWaylandWindow");
  wayland.display = get_display && wayland.get_surface ? get_display() : NULL;
  if (!wayland.display) return false;
  wayland.queue = wl_display_create_queue(wayland.display);
  wayland.surface = surface_open(window);
  if (monitor_scale(fmaxf) > 1) wayland.probed_scale = probe_scale();
  return true;
}

void wayland_close(void) {
  if (!wayland.display) return;
  surface_close(&wayland.surface);
  wl_event_queue_destroy(wayland.queue);
  wayland = (Wayland){0};
}

// Mesa keeps the buffer that it made with the context until the next swap, and a compositor sizes the window
// by its first buffer. GLFW skips the swap of a hidden window, so this goes to EGL. A surface with no role
// shows nothing, but must be empty again before it gets one.
void wayland_discard_buffer(void) {
  eglSwapBuffers(eglGetCurrentDisplay(), eglGetCurrentSurface(EGL_DRAW));
  wl_surface_attach(wayland.surface.proxy, NULL, 0, 0);
  wl_surface_commit(wayland.surface.proxy);
}

void wayland_await_frame(bool vsync) {
  bool is_hidden = clock_now() > wayland.surface.frame_asked_at + HIDDEN_AFTER;
  await_frame(&wayland.surface, vsync || is_hidden ? LONGEST_WAIT : 0);
}

float wayland_unplaced_scale(void) {
  bool is_new = wayland.surface.frames_shown < FRAMES_TO_PLACE;
  return is_new && wayland.probed_scale > 0 ? wayland.probed_scale : monitor_scale(fminf);
}

void wayland_roundtrip(void) { wl_display_roundtrip(wayland.display); }

bool wayland_is_lost(void) { return wl_display_get_error(wayland.display) != 0; }
