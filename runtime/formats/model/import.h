// Reads 3DS, FBX, glTF, GLB, PLY and STL through luster-import, a child process that may crash or hang at no
// cost.
#pragma once

#include "formats/model/model_data.h"

// Fills an empty `model`, and leaves it empty on failure.
bool import_load(ModelData *model, const char *path, Watch *watch, Error *error);
