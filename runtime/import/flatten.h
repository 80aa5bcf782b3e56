// Joins the meshes of a scene's nodes into one model, in the scene's own space.
#pragma once

#include "formats/model/model_data.h"
#include "import/material.h"

// One material for each of the model's parts; `model.materials` stays empty.
typedef struct {
  ModelData model;
  ARRAY(Material) materials;
} FlatScene;

// Fills a zeroed `flat`, which lasts as long as the process.
bool flatten_scene(FlatScene *flat, const struct aiScene *scene, const ModelFormat *format, Error *error);
