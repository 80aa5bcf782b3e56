// Running compute shaders, and following what any shader writes to images and storage blocks.
#pragma once

#include "render/shader.h"

// Whatever follows sees everything that it wrote.
bool compute_dispatch(Shader *shader, const int groups[3], Error *error);
// Call it after a draw or dispatch, so that everything later sees what was written.
void storage_note_writes(const Shader *shader);
