// The libraries that Linux loads when they are needed are part of luster.exe, which exports their functions.
#include "os/program.h"
#include "os/windows/win32.h"

void *program_find_function(const char *name) { return (void *)GetProcAddress(GetModuleHandleW(NULL), name); }

bool program_load_library(const char *library, const char *const *names, void **functions, Error *error) {
  for (size_t i = 0; names[i]; i++)
    if (!(functions[i] = program_find_function(names[i])))
      return error_set(error, "this build lacks %s, of %s", names[i], library);
  return true;
}

// GLFW unloads these as it closes, while Wine's still have threads running in them.
__attribute__((constructor)) static void keep_gamepad_libraries(void) {
  LoadLibraryExW(L"xinput1_4.dll", NULL, LOAD_LIBRARY_SEARCH_SYSTEM32);
  LoadLibraryExW(L"dinput8.dll", NULL, LOAD_LIBRARY_SEARCH_SYSTEM32);
}
