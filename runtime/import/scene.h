// Has Assimp read a file that is in memory, asking Luster for any other that it names.
#pragma once

#include "import/format.h"

struct aiScene;

// Takes `file`. The scene lasts as long as the process. NULL on failure.
const struct aiScene *scene_read(const char *name, Blob file, const ModelFormat *format, Error *error);
// It too lasts as long as the process.
Blob scene_as_glb(const struct aiScene *scene);
