// A model in memory, whatever file it came from. Its holder calls model_data_free.
#pragma once

#include "base/array.h"
#include "base/wrap.h"
#include "formats/model/rig.h"
#include "os/watch.h"

#include <stdint.h>

enum {
  MODEL_MAX_FILE_BYTES = 1 << 30,
  MODEL_MAX_TRIANGLES = 30000000,
  MODEL_MAX_MATERIALS = 10000,
  MODEL_MAX_PARTS = 100000,
  MODEL_MAX_MATERIAL_FILES = 1000,
  MODEL_MAX_IMAGE_PIXELS = 1 << 29, // of all its embedded images together
};

typedef enum { MODEL_TRIANGLES, MODEL_LINES, MODEL_POINTS } ModelPrimitive;

static inline uint32_t model_corners(ModelPrimitive primitive) { return 3 - (uint32_t)primitive; }

// It has one of the two, or neither where its file is missing.
typedef struct {
  char *path; // of a file that was found
  Blob embedded;
} ModelImage;

typedef struct {
  float color[4];             // sRGB, as the vertices' colours are
  uint32_t images[MAP_COUNT]; // counting from 1; 0 for none
  MaterialSpec spec;
} ModelMaterial;

// A run of indices that share a material. The parts are in the order of their primitives.
typedef struct {
  uint32_t first, count, material, primitive;
} ModelPart;

// Those before ATTRIBUTE_BIND_POSITION are in the rest pose, and the others only in a model that can move.
typedef enum {
  ATTRIBUTE_POSITION,
  ATTRIBUTE_NORMAL,
  ATTRIBUTE_UV, // v = 0 is the picture's bottom
  ATTRIBUTE_COLOR,
  ATTRIBUTE_UV2,
  ATTRIBUTE_TANGENT,
  ATTRIBUTE_BIND_POSITION,
  ATTRIBUTE_BIND_NORMAL,
  ATTRIBUTE_BIND_TANGENT,
  ATTRIBUTE_JOINTS,
  ATTRIBUTE_WEIGHTS,
  ATTRIBUTE_SHIFTS, // the first of the rig's, and their number
  ATTRIBUTE_COUNT
} ModelAttribute;

static inline size_t model_attribute_width(ModelAttribute attribute) {
  return (size_t[]){3, 3, 2, 4, 2, 4, 3, 3, 4, 4, 4, 2}[attribute];
}

typedef struct {
  uint32_t vertex_count;
  union {
    float *attributes[ATTRIBUTE_COUNT]; // any but the first two may be NULL
    struct {
      float *positions, *normals, *uvs, *colors;
    };
  };
  uint32_t index_count;
  uint32_t *indices; // each below vertex_count
  ARRAY(ModelPart) parts;
  ARRAY(ModelMaterial) materials;
  ARRAY(ModelImage) images;
  Rig rig;
} ModelData;

// Takes over `path`, and returns the image's number, or 0 for NULL.
static inline uint32_t model_add_image(ModelData *model, char *path) {
  if (path) ARRAY_PUSH(model->images, (ModelImage){.path = path});
  return path ? (uint32_t)model->images.count : 0;
}

// Reads the model and the files that it names through `watch`. On failure `model` holds nothing.
// A missing material file, material or texture is a warning; the missing file is watched too.
bool model_data_load(ModelData *model, const char *path, Watch *watch, Error *error);
void model_data_free(ModelData *model);
