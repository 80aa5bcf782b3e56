// Reads 3DS, FBX, glTF, GLB, PLY and STL through luster-import, a child process that may crash or hang at no
// cost.
#pragma once

#include "base/text.h"
#include "formats/model/model_data.h"

// By the extension.
bool import_is_needed(const char *path);
// Fills an empty `model`, and leaves it empty on failure. Unless it is NULL, `transcript` gets the model in
// the form that a page reads.
bool import_load(ModelData *model, const char *path, Watch *watch, Text *transcript, Error *error);
