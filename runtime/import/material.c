#include "import/material.h"

#include "base/text.h"
#include "formats/model/model_data.h"
#include "import/scene.h"

#include <assimp/material.h>
#include <math.h>

// These keys are from assimp/GltfMaterial.h, which C cannot include.
#define ALPHA_MODE "$mat.gltf.alphaMode", 0, 0
#define MAGNIFYING_FILTER "$tex.mappingfiltermag", aiTextureType_DIFFUSE, 0

enum { GLTF_NEAREST = 9728 };

static void read_color(Material *material, const struct aiMaterial *source, const ModelFormat *format) {
  struct aiColor4D color = {1, 1, 1, 1};
  bool textured = material->texture_name || material->embedded;
  // In 3DS a texture takes the colour's place.
  if (format->is_gltf || (format->has_colors && !textured))
    aiGetMaterialColor(source, AI_MATKEY_COLOR_DIFFUSE, &color);
  if (!format->is_gltf) aiGetMaterialFloatArray(source, AI_MATKEY_OPACITY, &color.a, NULL);
  struct aiString mode = {0};
  aiGetMaterialString(source, ALPHA_MODE, &mode);
  material->part.blended = strcmp(mode.data, "BLEND") == 0 || strcmp(mode.data, "MASK") == 0;
  material->is_opaque = format->is_gltf && !material->part.blended;
  memcpy(material->part.color, &color, sizeof color);
  for (int i = 0; i < 4; i++)
    if (!isfinite(material->part.color[i]) || (i == 3 && material->is_opaque)) material->part.color[i] = 1;
}

// Assimp restates glTF's shift for a turn about the picture's centre. This turns about its corner.
static void read_uv_transform(Material *material, const struct aiMaterial *source,
                              const ModelFormat *format) {
  struct aiUVTransform given = {.mScaling = {1, 1}};
  unsigned count = sizeof given / sizeof(float);
  aiGetMaterialFloatArray(source, AI_MATKEY_UVTRANSFORM_DIFFUSE(0), (float *)&given, &count);
  float c = cosf(given.mRotation), s = -sinf(given.mRotation), x = given.mScaling.x, y = given.mScaling.y;
  float u = given.mTranslation.x, v = given.mTranslation.y;
  if (format->is_gltf) {
    u += s * y - x * (1 + s - c) / 2;
    v += y * (3 - s - 3 * c) / 2;
  }
  memcpy(material->uv_transform, (float[2][3]){{c * x, -s * y, u}, {s * x, c * y, v}},
         sizeof material->uv_transform);
}

static void read_texture(Material *material, const struct aiScene *scene, const struct aiMaterial *source,
                         const ModelFormat *format) {
  struct aiString name;
  if (aiGetMaterialString(source, AI_MATKEY_TEXTURE_DIFFUSE(0), &name) != aiReturn_SUCCESS) return;
  unsigned long number = name.data[0] == '*' ? strtoul(name.data + 1, NULL, 10) : scene->mNumTextures;
  if (format->is_gltf) scene_decode_uri(name.data);
  if (number < scene->mNumTextures)
    material->embedded = scene->mTextures[number];
  else
    material->texture_name = string_copy(name.data);
  int set = 0, wrap = aiTextureMapMode_Wrap, filter = 0;
  aiGetMaterialIntegerArray(source, AI_MATKEY_UVWSRC_DIFFUSE(0), &set, NULL);
  aiGetMaterialIntegerArray(source, AI_MATKEY_MAPPINGMODE_U_DIFFUSE(0), &wrap, NULL);
  aiGetMaterialIntegerArray(source, MAGNIFYING_FILTER, &filter, NULL);
  material->uv_set = set >= 0 && set < AI_MAX_NUMBER_OF_TEXTURECOORDS ? (unsigned)set : 0;
  material->part.nearest = filter == GLTF_NEAREST;
  material->part.wrap = wrap == aiTextureMapMode_Wrap     ? WRAP_REPEAT
                        : wrap == aiTextureMapMode_Mirror ? WRAP_MIRROR
                                                          : WRAP_CLAMP;
}

Material material_read(const struct aiScene *scene, unsigned index, const ModelFormat *format) {
  Material material = {.part = {.color = {1, 1, 1, 1}, .wrap = WRAP_REPEAT},
                       .uv_transform = {{1, 0, 0}, {0, 1, 0}}};
  if (index >= scene->mNumMaterials) return material;
  read_texture(&material, scene, scene->mMaterials[index], format);
  read_uv_transform(&material, scene->mMaterials[index], format);
  read_color(&material, scene->mMaterials[index], format);
  return material;
}
