// What Luster draws of a material in a simple format: a colour and one texture.
#pragma once

#include "formats/model/model_data.h"
#include "import/format.h"

#include <assimp/scene.h>

// Where the texture lies, which goes into the coordinates.
typedef struct {
  unsigned uv_set;
  float uv_transform[2][3];
} TexturePlacing;

// Adds it and its image to the model. The image's path is its name as written.
TexturePlacing material_add(ModelData *model, const struct aiScene *scene, unsigned index,
                            const ModelFormat *format);
