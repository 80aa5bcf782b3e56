#include "formats/model/model_data.h"

#include "base/path.h"
#include "formats/model/import.h"
#include "formats/model/obj.h"

bool model_data_load(ModelData *model, const char *path, Watch *watch, Error *error) {
  *model = (ModelData){0};
  if (path_has_extension(path, "obj")) return obj_load(model, path, watch, error);
  if (import_is_needed(path)) return import_load(model, path, watch, NULL, error);
  const char *extension = path_extension(path);
  if (!extension[0])
    return error_at(error, path, 0, "a model's name must end in .obj, .gltf, .glb, .fbx, .ply, .stl or .3ds");
  return error_at(error, path, 0,
                  "'.%s' models are not supported: export it as OBJ, glTF, GLB, FBX, PLY, STL or 3DS",
                  extension);
}

void model_data_free(ModelData *model) {
  for (int i = 0; i < ATTRIBUTE_COUNT; i++) free(model->attributes[i]);
  free(model->indices);
  ARRAY_FREE(model->materials);
  ARRAY_EACH (image, model->images) free(image->path), free(image->embedded.bytes);
  ARRAY_FREE(model->images);
  ARRAY_FREE(model->parts);
  rig_free(&model->rig);
  *model = (ModelData){0};
}
