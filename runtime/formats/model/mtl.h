// The materials of an OBJ file, read from its MTL files. All zeros is an empty library, and its holder calls
// mtl_free.
#pragma once

#include "formats/model/model_data.h"
#include "formats/model/obj_text.h"

typedef struct {
  char *name;
  const char *file; // NULL for a stand-in for a material that is defined nowhere
  float color[4];
  bool has_dissolve;
  float emissive[3], shininess, bump; // `shininess` is 0 if it is not given
  struct {
    char *name; // as written, or NULL
    int line;
  } maps[MAP_COUNT];
  float uv_scale[2], uv_offset[2];
  int slot; // the caller's to set; -1 at first
} MtlMaterial;

typedef struct {

  void *by_name; // a tsearch tree of materials
  size_t material_count;
  ARRAY(char *) files;
  void *requests; // a tsearch tree of the names given to `mtllib`
  size_t request_count;
  bool file_missing;
} MtlLibrary;

// Reads the files on the `mtllib` line that `obj` is at.
bool mtl_read_files(MtlLibrary *library, ObjText *obj, Watch *watch);
// The material on the `usemtl` line that `obj` is at, or a white stand-in with a warning. The library owns
// it.
MtlMaterial *mtl_choose(MtlLibrary *library, ObjText *obj);
// Adds it and its images to the model. A missing texture is a warning, and is watched for.
void mtl_resolve(const MtlMaterial *material, ModelData *model, const char *obj_path, Watch *watch);
// Gives every material of the model physically based shading if any needs it, so that they look alike.
void mtl_match_shading(ModelData *model);
void mtl_free(MtlLibrary *library);
