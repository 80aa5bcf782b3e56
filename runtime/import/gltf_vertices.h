// Adds one glTF primitive's vertices and indices to a model, as one node places it.
#pragma once

#include "formats/model/model_data.h"
#include "import/gltf_rig.h"

// The colour's map has the first coordinates to itself, so that any shader can read it at them.
typedef struct {
  int sets[2];         // glTF's numbers for the model's two
  float placing[3][2]; // the columns of a matrix, for the first
} UvPlan;

typedef struct {
  GltfPrimitive primitive;
  const NodeFacts *node;
  uint32_t first_joint, joint_count; // the second is 0 unless it has a skin
  bool can_move, may_mirror;
  uint32_t material; // among the model's
  uint32_t order;
  ModelPrimitive kind;
  bool blends;
} Piece;

// All zeros, with `model` and `rest` set, is ready for use.
typedef struct {
  ModelData *model;
  const Posed *rest;
  ARRAY(float) attributes[ATTRIBUTE_COUNT];
  unsigned wanted; // a bit for each attribute
  ARRAY(uint32_t) indices;
  ARRAY(uint32_t) copies; // for each of the piece's own vertices, one more than its place in the model
  uint32_t piece_start;   // the copies before it belong to earlier pieces
} VertexBuilder;

// How many indices it will add.
size_t gltf_count_indices(const GltfPrimitive *primitive, ModelPrimitive *kind);
void gltf_add_vertices(VertexBuilder *builder, const Piece *piece, const UvPlan *plan, bool is_opaque);
