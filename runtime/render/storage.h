// Follows a shader's writes to images and storage blocks.
#pragma once

#include "render/shader.h"

// Call it after a draw or dispatch, so that everything later sees what was written.
void storage_note_writes(const Shader *shader);
