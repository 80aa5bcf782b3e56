// Running compute shaders.
#pragma once

#include "render/shader.h"

// Whatever follows sees everything that it wrote.
bool compute_dispatch(Shader *shader, const int groups[3], Error *error);
