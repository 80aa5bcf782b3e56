// A model in memory, whatever file it came from. Its holder calls model_data_free.
#pragma once

#include "base/array.h"
#include "base/watch.h"

#include <stdint.h>

enum {
  MODEL_MAX_FILE_BYTES = 1 << 30,
  MODEL_MAX_TRIANGLES = 30000000,
  MODEL_MAX_MATERIALS = 10000,
  MODEL_MAX_MATERIAL_FILES = 1000,
};

typedef struct {
  float color[4];
  char *texture_path; // NULL for none; else a file that was found
} ModelMaterial;

// A run of indices that share a material.
typedef struct {
  uint32_t first, count, material;
} ModelPart;

typedef struct {
  uint32_t vertex_count;
  float *positions; // 3 a vertex
  float *normals;   // 3 a vertex, always present
  float *uvs;       // 2 a vertex with v = 0 at the picture's bottom, or NULL
  float *colors;    // 4 a vertex, or NULL
  uint32_t index_count;
  uint32_t *indices; // triangles, each index below vertex_count
  ARRAY(ModelPart) parts;
  ARRAY(ModelMaterial) materials;
} ModelData;

// Reads the model and its material files through `watch`. On failure `model` holds nothing.
// A missing material file, material or texture is a warning; the missing file is watched too.
bool model_data_load(ModelData *model, const char *path, Watch *watch, Error *error);
void model_data_free(ModelData *model);
