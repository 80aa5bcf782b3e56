#include "window/headless.h"

#include "base/memory.h"
#include "base/text.h"

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_DEVICES = 64 };

typedef struct {
  EGLDeviceEXT items[MAX_DEVICES];
  EGLint count;
} Devices;

static struct {
  EGLDisplay display;
  EGLContext context;
} egl;

static Devices find_devices(void) {
  PFNEGLQUERYDEVICESEXTPROC query = (PFNEGLQUERYDEVICESEXTPROC)eglGetProcAddress("eglQueryDevicesEXT");
  Devices devices = {0};
  if (!query || !query(MAX_DEVICES, devices.items, &devices.count)) devices.count = 0;
  return devices;
}

int headless_device_count(void) { return find_devices().count; }

bool headless_device_is_software(int device) {
  PFNEGLQUERYDEVICESTRINGEXTPROC query =
      (PFNEGLQUERYDEVICESTRINGEXTPROC)eglGetProcAddress("eglQueryDeviceStringEXT");
  Devices devices = find_devices();
  const char *extensions = query ? query(devices.items[device], EGL_EXTENSIONS) : NULL;
  return extensions && strstr(extensions, "EGL_MESA_device_software");
}

static bool make_context(void) {
  static const EGLint CONFIG[] = {EGL_SURFACE_TYPE, 0, EGL_RENDERABLE_TYPE, EGL_OPENGL_BIT, EGL_NONE};
  EGLConfig config;
  EGLint count = 0;
  if (!eglBindAPI(EGL_OPENGL_API) || !eglChooseConfig(egl.display, CONFIG, &config, 1, &count) || !count)
    return false;
  for (size_t i = 0; i < COUNT_OF(CONTEXT_VERSIONS) && !egl.context; i++) {
    const EGLint wanted[] = {EGL_CONTEXT_MAJOR_VERSION,
                             CONTEXT_VERSIONS[i].major,
                             EGL_CONTEXT_MINOR_VERSION,
                             CONTEXT_VERSIONS[i].minor,
                             EGL_CONTEXT_OPENGL_PROFILE_MASK,
                             EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
                             EGL_NONE};
    egl.context = eglCreateContext(egl.display, config, EGL_NO_CONTEXT, wanted);
  }
  return egl.context && eglMakeCurrent(egl.display, EGL_NO_SURFACE, EGL_NO_SURFACE, egl.context);
}

// One driver may be reached in several ways, and is named once.
static void note_refusal(Text *found) {
  char *note =
      string_format("EGL %s from %s, which offers no OpenGL 3.3 core context",
                    eglQueryString(egl.display, EGL_VERSION), eglQueryString(egl.display, EGL_VENDOR));
  if (!found->length || !strstr(found->chars, note))
    text_addf(found, "%s%s", found->length ? "; " : "", note);
  free(note);
}

static bool try_display(EGLenum platform, void *native, Text *found) {
  PFNEGLGETPLATFORMDISPLAYEXTPROC get_display =
      (PFNEGLGETPLATFORMDISPLAYEXTPROC)eglGetProcAddress("eglGetPlatformDisplayEXT");
  egl.display = get_display ? get_display(platform, native, NULL) : EGL_NO_DISPLAY;
  if (egl.display == EGL_NO_DISPLAY || !eglInitialize(egl.display, NULL, NULL)) return false;
  if (make_context()) return true;
  note_refusal(found);
  headless_close();
  return false;
}

// NVIDIA's driver is reached only as a device. Drivers list real GPUs before their software one.
static bool try_devices(int wanted, Text *found) {
  Devices devices = find_devices();
  bool any = wanted == HEADLESS_ANY_DEVICE;
  for (int i = 0; i < devices.count; i++)
    if ((any || i == wanted) && try_display(EGL_PLATFORM_DEVICE_EXT, devices.items[i], found)) return true;
  return any && try_display(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, found);
}

GlLoader headless_open(int device, Error *error) {
  Text found = {0};
  bool opened = try_devices(device, &found);
  if (!opened) error_set(error, "found %s.\n" CONTEXT_ADVICE, found.length ? found.chars : "no EGL driver");
  free(found.chars);
  return opened ? eglGetProcAddress : NULL;
}

void headless_close(void) {
  if (egl.display == EGL_NO_DISPLAY) return;
  eglMakeCurrent(egl.display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
  if (egl.context != EGL_NO_CONTEXT) eglDestroyContext(egl.display, egl.context);
  eglTerminate(egl.display);
  eglReleaseThread();
  egl.display = EGL_NO_DISPLAY;
  egl.context = EGL_NO_CONTEXT;
}
