// A model in memory, whatever file it came from. Its holder calls model_data_free.
#pragma once

#include "base/array.h"
#include "base/wrap.h"
#include "os/watch.h"

#include <stdint.h>

enum {
  MODEL_MAX_FILE_BYTES = 1 << 30,
  MODEL_MAX_TRIANGLES = 30000000,
  MODEL_MAX_MATERIALS = 10000,
  MODEL_MAX_MATERIAL_FILES = 1000,
  MODEL_MAX_IMAGE_PIXELS = 1 << 29, // of all its embedded images together
};

typedef enum { MODEL_TRIANGLES, MODEL_LINES, MODEL_POINTS } ModelPrimitive;

static inline uint32_t model_corners(ModelPrimitive primitive) { return 3 - (uint32_t)primitive; }

typedef struct {
  float color[4];
  char *texture_path; // NULL for none; else a file that was found
  uint32_t image;     // in place of a file: one of the model's images, counting from 1
  Wrap wrap;
  bool nearest;
  bool blended; // the file says that what lies behind it shows through
} ModelMaterial;

// A run of indices that share a material.
typedef struct {
  uint32_t first, count, material;
} ModelPart;

typedef struct {
  ModelPrimitive primitive;
  uint32_t vertex_count;
  float *positions; // 3 a vertex
  float *normals;   // 3 a vertex, always present
  float *uvs;       // 2 a vertex with v = 0 at the picture's bottom, or NULL
  float *colors;    // 4 a vertex, or NULL
  uint32_t index_count;
  uint32_t *indices; // each below vertex_count
  ARRAY(ModelPart) parts;
  ARRAY(ModelMaterial) materials;
  ARRAY(Blob) images; // the bytes of the image files that it embeds
} ModelData;

// Reads the model and the files that it names through `watch`. On failure `model` holds nothing.
// A missing material file, material or texture is a warning; the missing file is watched too.
bool model_data_load(ModelData *model, const char *path, Watch *watch, Error *error);
void model_data_free(ModelData *model);
