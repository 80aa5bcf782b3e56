// Reads Wavefront OBJ files: polygons with their colours, texture coordinates, normals and materials.
#pragma once

#include "formats/model/model_data.h"

// Fills an empty `model`, and leaves it empty on failure.
bool obj_load(ModelData *model, const char *path, Watch *watch, Error *error);
