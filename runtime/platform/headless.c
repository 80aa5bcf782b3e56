#include "platform/headless.h"

#include "base/text.h"

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_DEVICES = 16 };

static EGLDisplay display = EGL_NO_DISPLAY;
static EGLContext context = EGL_NO_CONTEXT;

static bool make_context(void) {
  static const EGLint CONFIG[] = {EGL_SURFACE_TYPE, 0, EGL_RENDERABLE_TYPE, EGL_OPENGL_BIT, EGL_NONE};
  static const EGLint CORE[] = {EGL_CONTEXT_MAJOR_VERSION,
                                3,
                                EGL_CONTEXT_MINOR_VERSION,
                                3,
                                EGL_CONTEXT_OPENGL_PROFILE_MASK,
                                EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
                                EGL_NONE};
  EGLConfig config;
  EGLint count = 0;
  if (!eglBindAPI(EGL_OPENGL_API) || !eglChooseConfig(display, CONFIG, &config, 1, &count) || !count)
    return false;
  context = eglCreateContext(display, config, EGL_NO_CONTEXT, CORE);
  return context != EGL_NO_CONTEXT && eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context);
}

// One driver may be reached in several ways, and is named once.
static void note_refusal(Text *found) {
  char *note = string_format("EGL %s from %s, which offers no OpenGL 3.3 core context",
                             eglQueryString(display, EGL_VERSION), eglQueryString(display, EGL_VENDOR));
  if (!found->length || !strstr(found->chars, note))
    text_addf(found, "%s%s", found->length ? "; " : "", note);
  free(note);
}

static bool try_display(EGLenum platform, void *native, Text *found) {
  PFNEGLGETPLATFORMDISPLAYEXTPROC get_display =
      (PFNEGLGETPLATFORMDISPLAYEXTPROC)eglGetProcAddress("eglGetPlatformDisplayEXT");
  display = get_display ? get_display(platform, native, NULL) : EGL_NO_DISPLAY;
  if (display == EGL_NO_DISPLAY || !eglInitialize(display, NULL, NULL)) return false;
  if (make_context()) return true;
  note_refusal(found);
  headless_close();
  return false;
}

// NVIDIA's driver is reached only as a device. Drivers list real GPUs before their software one.
static bool try_devices(Text *found) {
  PFNEGLQUERYDEVICESEXTPROC query = (PFNEGLQUERYDEVICESEXTPROC)eglGetProcAddress("eglQueryDevicesEXT");
  EGLDeviceEXT devices[MAX_DEVICES];
  EGLint count = 0;
  if (!query || !query(MAX_DEVICES, devices, &count)) return false;
  for (int i = 0; i < count; i++)
    if (try_display(EGL_PLATFORM_DEVICE_EXT, devices[i], found)) return true;
  return false;
}

GlLoader headless_open(Error *error) {
  Text found = {0};
  bool opened =
      try_devices(&found) || try_display(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, &found);
  if (!opened) error_set(error, "found %s.\n" CONTEXT_ADVICE, found.length ? found.chars : "no EGL driver");
  free(found.chars);
  return opened ? eglGetProcAddress : NULL;
}

void headless_close(void) {
  if (display == EGL_NO_DISPLAY) return;
  eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
  if (context != EGL_NO_CONTEXT) eglDestroyContext(display, context);
  eglTerminate(display);
  eglReleaseThread();
  display = EGL_NO_DISPLAY;
  context = EGL_NO_CONTEXT;
}
