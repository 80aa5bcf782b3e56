// Shaders that are derived from any other by adding Luster's code: a gradient, a clip, or a pass's injection.
#pragma once

#include "render/shader.h"

// The shader to make one draw with, for a pass that adds code. NULL, after a warning, if the driver refuses
// it. Call derived_end after the draw.
Shader *derived_begin(const Shader *base, const Pass *pass, const Matrix *model);
void derived_end(void);
