// What the window and the headless context have in common.
#pragma once

typedef void (*GlFunction)(void);
typedef GlFunction (*GlLoader)(const char *name);

#define CONTEXT_ADVICE                                                                                       \
  "Luster needs OpenGL 3.3 core. Install your GPU's driver, or Mesa's software one "                         \
  "(Debian and Ubuntu: apt install libgl1-mesa-dri libegl-mesa0 libglx-mesa0)"
