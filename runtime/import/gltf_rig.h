// Makes a rig of a glTF document's nodes, animations and lights.
#pragma once

#include "formats/model/rig.h"
#include "import/gltf_document.h"

// What else is known of each of the rig's nodes.
typedef struct {
  GltfNode given;
  uint32_t first_weight, weight_count;
  bool is_shown;
  bool moves, morphs; // in some animation; the first counts its ancestors too
  bool may_mirror;    // some animation gives it, or an ancestor, a scale of the other sign
} NodeFacts;

typedef struct {
  NodeFacts *facts;
  uint32_t *places; // of the document's nodes among the rig's
} GltfNodes;

// Fills all but the joints and the shifts.
GltfNodes gltf_build_rig(Rig *rig, const GltfCounts *counts);
