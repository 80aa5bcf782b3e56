// Makes Mesa behave like NVIDIA's driver on a machine with a faulty GPU, through LD_PRELOAD. A context has
// exactly the version that was asked for, up to HIGHEST_GL (such as 43), and device 0 does not work.
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

#define NEXT(function) ((__typeof__(&(function)))dlsym(RTLD_NEXT, #function))

typedef void (*Function)(void);

enum { GL_VERSION = 0x1F02 };

static struct { int major, minor; } asked, made;
static const char *(*real_get_string)(unsigned name);

static int is_too_high(void) {
  const char *highest = getenv("HIGHEST_GL");
  return highest && asked.major * 10 + asked.minor > strtol(highest, NULL, 10);
}

static const char *get_string(unsigned name) {
  static char version[32];
  snprintf(version, sizeof version, "%d.%d.0", made.major, made.minor);
  return name == GL_VERSION ? version : real_get_string(name);
}

static EGLBoolean query_devices(EGLint room, EGLDeviceEXT *devices, EGLint *count) {
  PFNEGLQUERYDEVICESEXTPROC query = (PFNEGLQUERYDEVICESEXTPROC)NEXT(eglGetProcAddress)("eglQueryDevicesEXT");
  if (!query(room - 1, devices + 1, count)) return EGL_FALSE;
  devices[0] = &made;
  ++*count;
  return EGL_TRUE;
}

static Function replace(const char *name, Function real) {
  if (strcmp(name, "eglQueryDevicesEXT") == 0) return (Function)query_devices;
  if (strcmp(name, "glGetString") != 0) return real;
  real_get_string = (const char *(*)(unsigned))real;
  return (Function)get_string;
}

Function eglGetProcAddress(const char *name) { return replace(name, NEXT(eglGetProcAddress)(name)); }

Function glfwGetProcAddress(const char *name) { return replace(name, NEXT(glfwGetProcAddress)(name)); }

EGLContext eglCreateContext(EGLDisplay display, EGLConfig config, EGLContext share, const EGLint *pairs) {
  for (const EGLint *pair = pairs; *pair != EGL_NONE; pair += 2) {
    if (pair[0] == EGL_CONTEXT_MAJOR_VERSION) asked.major = pair[1];
    if (pair[0] == EGL_CONTEXT_MINOR_VERSION) asked.minor = pair[1];
  }
  EGLContext context = is_too_high() ? EGL_NO_CONTEXT : NEXT(eglCreateContext)(display, config, share, pairs);
  if (context) made = asked;
  return context;
}

void glfwWindowHint(int hint, int value) {
  if (hint == GLFW_CONTEXT_VERSION_MAJOR) asked.major = value;
  if (hint == GLFW_CONTEXT_VERSION_MINOR) asked.minor = value;
  NEXT(glfwWindowHint)(hint, value);
}

int glfwGetWindowAttrib(GLFWwindow *window, int name) {
  if (name == GLFW_CONTEXT_VERSION_MAJOR) return made.major;
  return name == GLFW_CONTEXT_VERSION_MINOR ? made.minor : NEXT(glfwGetWindowAttrib)(window, name);
}

GLFWwindow *glfwCreateWindow(int width, int height, const char *title, GLFWmonitor *monitor,
                             GLFWwindow *share) {
  GLFWwindow *window = is_too_high() ? NULL : NEXT(glfwCreateWindow)(width, height, title, monitor, share);
  if (window) made = asked;
  return window;
}
