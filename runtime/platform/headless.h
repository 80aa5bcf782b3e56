// An OpenGL context through EGL, with no display and no default framebuffer.
#pragma once

#include "base/error.h"
#include "platform/context.h"

// Makes the context current and returns its loader, or NULL.
GlLoader headless_open(Error *error);
void headless_close(void);
