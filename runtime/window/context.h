// What the window and the headless context have in common.
#pragma once

typedef void (*GlFunction)(void);
typedef GlFunction (*GlLoader)(const char *name);

// The versions of OpenGL to ask for, highest first. Mesa answers any request with its highest version, but
// NVIDIA's driver gives exactly the one that was asked for.
static const struct {
  int major, minor;
} CONTEXT_VERSIONS[] = {{4, 6}, {4, 5}, {4, 4}, {4, 3}, {4, 2}, {4, 1}, {4, 0}, {3, 3}};

#ifdef _WIN32
#define CONTEXT_ADVICE "Luster needs OpenGL 3.3 core. Install the driver from your GPU's maker"
#else
#define CONTEXT_ADVICE                                                                                       \
  "Luster needs OpenGL 3.3 core. Install your GPU's driver, or Mesa's software one "                         \
  "(Debian and Ubuntu: apt install libgl1-mesa-dri libegl-mesa0 libglx-mesa0)"
#endif
