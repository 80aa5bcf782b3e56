// What Luster draws of an Assimp material: a colour and one texture.
#pragma once

#include "formats/model/import_wire.h"
#include "import/format.h"

#include <assimp/scene.h>

typedef struct {
  ImportPart part;                  // but for its counts and its image's number
  char *texture_name;               // of a file, or NULL; the holder frees it
  const struct aiTexture *embedded; // the scene's, or NULL
  unsigned uv_set;
  float uv_transform[2][3];
  bool is_opaque; // whatever alpha its vertices have
} Material;

Material material_read(const struct aiScene *scene, unsigned index, const ModelFormat *format);
