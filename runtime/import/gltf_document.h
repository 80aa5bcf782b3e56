// A glTF document as TinyGLTF has read it, in terms that C can use. Every reference in it is in range or is
// -1. It lasts as long as the process, and any fault in it ends the import with a message.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#include "base/material.h"

typedef struct {
  const char *bytes;
  size_t size;
} GltfBytes;

// An accessor's items, with integers scaled where it says so. `values` is NULL for an absent one.
typedef struct {
  const float *values;
  size_t count, width;
} GltfNumbers;

typedef struct {
  int image, uv_set;
  float offset[2], rotation, scale[2];
} GltfMap;

// Its spec lacks the maps' changes of coordinates.
typedef struct {
  float color[4];
  MaterialSpec spec;
  GltfMap maps[MAP_COUNT];
} GltfMaterial;

typedef struct {
  int mode, material; // the first is OpenGL's name for the primitive
  size_t target_count;
  const void *source;
} GltfPrimitive;

typedef struct {
  int mesh, skin;
  const int *children;
  size_t child_count;
  bool has_matrix, has_light, has_camera;
  float matrix[16], values[10]; // the second holds its translation, rotation and scale
  PunctualLight light;
  const double *weights; // its own or its mesh's
  size_t weight_count;
  int instances[3]; // the accessors of their translations, rotations and scales
} GltfNode;

typedef struct {
  const int *joints;
  size_t joint_count;
  int inverse_binds;
} GltfSkin;

typedef struct {
  int node, times, values;
  const char *path, *interpolation;
} GltfChannel;

typedef struct {
  size_t nodes, animations;
  const int *roots; // of the scene to show; NULL if it has no scenes
  size_t root_count;
} GltfCounts;

// The attribute under which a primitive's indices are given. TinyGLTF refuses compressed and sparse ones.
#define GLTF_INDICES "_LUSTER_INDICES"

// A buffer's URI is either a data URI or its place in `buffers`.
GltfCounts gltf_open(const char *json, const GltfBytes *buffers, size_t buffer_count);
GltfNode gltf_node(size_t node);
GltfSkin gltf_skin(size_t skin);
// -1 gives the default one.
GltfMaterial gltf_material(int material);
// Returns the URI of one that is in a file of its own, and otherwise NULL with `embedded` filled.
const char *gltf_image(size_t image, GltfBytes *embedded);
const char *gltf_animation(size_t animation, size_t *channel_count);
GltfChannel gltf_channel(size_t animation, size_t channel);
size_t gltf_primitive_count(int mesh);
GltfPrimitive gltf_primitive(int mesh, size_t primitive);
// The accessor, or -1. A `target` of -1 is the primitive itself.
int gltf_attribute(const GltfPrimitive *primitive, int target, const char *name);

// Both accept -1.
size_t gltf_accessor_count(int accessor);
GltfNumbers gltf_numbers(int accessor);
const uint32_t *gltf_indices(int accessor);

#ifdef __cplusplus
}
#endif
