// Shaders that are derived from any other by adding Luster's code: a gradient, a clip, or an injection.
#pragma once

#include "render/shader.h"
#include "render/submit.h"

// The shader to make one draw with, where it adds code. NULL, after a warning, if the driver refuses
// it. Call derived_end after the draw.
Shader *derived_begin(const Shader *base, const Submission *submission);
void derived_end(void);
