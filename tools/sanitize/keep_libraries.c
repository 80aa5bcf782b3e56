// Linked into sanitized programs alone. EGL and GLX unload the driver before LeakSanitizer looks, which turns
// the driver's globals into leaks from an unknown module that no suppression can name.
#include <dlfcn.h>

int dlclose(void *handle) {
  (void)handle;
  return 0;
}
