// Makes a model of a glTF or GLB file. A fault ends the import with a message.
#pragma once

#include "formats/model/model_data.h"

// Fills a zeroed `model`. An image's path is its name as written.
void gltf_read(ModelData *model, Blob file, bool is_from_assimp);
