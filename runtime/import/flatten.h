// Joins the meshes of an Assimp scene's nodes into one model, in the scene's own space.
#pragma once

#include "import/material.h"

// Fills a zeroed `model`.
bool flatten_scene(ModelData *model, const struct aiScene *scene, const ModelFormat *format, Error *error);
