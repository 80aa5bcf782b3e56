#include "import/material.h"

#include "base/text.h"

#include <assimp/material.h>

// In 3DS a texture takes the colour's place.
static void read_color(ModelMaterial *material, const struct aiMaterial *source, const ModelFormat *format) {
  struct aiColor4D color = {1, 1, 1, 1};
  if (format->has_colors && !material->images[MAP_COLOR])
    aiGetMaterialColor(source, AI_MATKEY_COLOR_DIFFUSE, &color);
  aiGetMaterialFloatArray(source, AI_MATKEY_OPACITY, &color.a, NULL);
  memcpy(material->color, &color, sizeof color);
  for (int i = 0; i < 4; i++)
    if (!isfinite(material->color[i])) material->color[i] = 1;
  if (material->color[3] < 1) material->spec.flags |= MATERIAL_BLENDS;
}

static TexturePlacing read_placing(const struct aiMaterial *source) {
  struct aiUVTransform given = {.mScaling = {1, 1}};
  unsigned count = sizeof given / sizeof(float);
  int set = 0;
  aiGetMaterialFloatArray(source, AI_MATKEY_UVTRANSFORM_DIFFUSE(0), (float *)&given, &count);
  aiGetMaterialIntegerArray(source, AI_MATKEY_UVWSRC_DIFFUSE(0), &set, NULL);
  float c = cosf(given.mRotation), s = -sinf(given.mRotation), x = given.mScaling.x, y = given.mScaling.y;
  return (TexturePlacing){set >= 0 && set < AI_MAX_NUMBER_OF_TEXTURECOORDS ? (unsigned)set : 0,
                          {{c * x, -s * y, given.mTranslation.x}, {s * x, c * y, given.mTranslation.y}}};
}

static void read_texture(ModelData *model, ModelMaterial *material, const struct aiMaterial *source) {
  struct aiString name;
  if (aiGetMaterialString(source, AI_MATKEY_TEXTURE_DIFFUSE(0), &name) != aiReturn_SUCCESS || !name.length)
    return;
  material->images[MAP_COLOR] = model_add_image(model, string_copy(name.data));
  int mode = aiTextureMapMode_Wrap;
  aiGetMaterialIntegerArray(source, AI_MATKEY_MAPPINGMODE_U_DIFFUSE(0), &mode, NULL);
  Wrap wrap = mode == aiTextureMapMode_Wrap     ? WRAP_REPEAT
              : mode == aiTextureMapMode_Mirror ? WRAP_MIRROR
                                                : WRAP_CLAMP;
  material->spec.uses[MAP_COLOR] = (MapUse){.has_sampler = true, .wrap_s = wrap, .wrap_t = wrap};
}

TexturePlacing material_add(ModelData *model, const struct aiScene *scene, unsigned index,
                            const ModelFormat *format) {
  ModelMaterial material = {.color = {1, 1, 1, 1}};
  const struct aiMaterial *source = index < scene->mNumMaterials ? scene->mMaterials[index] : NULL;
  if (source) read_texture(model, &material, source);
  if (source) read_color(&material, source, format);
  ARRAY_PUSH(model->materials, material);
  return source ? read_placing(source) : (TexturePlacing){0, {{1, 0, 0}, {0, 1, 0}}};
}
