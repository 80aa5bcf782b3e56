// What moves a model: its nodes, joints, morph targets and animations.
#pragma once

#include "base/array.h"
#include "base/float4.h"
#include "base/material.h"
#include "base/matrix.h"

#define RIG_NONE UINT32_MAX

enum { RIG_MAX_JOINTS = 65536, RIG_MAX_WEIGHTS = 65536, RIG_MAX_SHIFTS = 1 << 22, RIG_NAME_BYTES = 128 };
// The values that an animation sets, over those that there are. glTF forbids repeats, but some files have a
// few.
enum { RIG_MOST_REPEATS = 4 };
// A pose is a list of values: so many for each node, and then the morph targets' weights.
enum { RIG_TRANSLATION = 0, RIG_ROTATION = 3, RIG_SCALE = 7, RIG_NODE_VALUES = 10 };

typedef struct {
  uint32_t parent;     // an earlier node, or RIG_NONE
  uint32_t has_matrix; // in place of its values
  Matrix matrix;
} RigNode;

// A skin's joint, or a node that carries a whole mesh.
typedef struct {
  uint32_t node; // RIG_NONE for one that stands still
  Matrix inverse_bind;
} RigJoint;

// How one morph target moves one vertex.
typedef struct {
  float position[3], weight; // the last is the weight's place among the weights
  float normal[4], tangent[4];
} RigShift;

typedef enum { RIG_LINEAR, RIG_STEP, RIG_CUBIC } RigInterpolation;

// A cubic one has three values for each key: the tangent in, the value and the tangent out.
typedef struct {
  uint32_t target, width; // among a pose's values
  uint32_t is_rotation, interpolation;
  uint32_t times, values, key_count; // the first two are places in the rig's keys
} RigChannel;

typedef struct {
  char name[RIG_NAME_BYTES];
  float duration;
  uint32_t first_channel, channel_count;
} RigAnimation;

// It shines down its node's -z.
typedef struct {
  uint32_t node;
  PunctualLight light;
} RigLight;

// All zeros is an empty one, and its holder calls rig_free.
typedef struct {
  ARRAY(RigNode) nodes;
  ARRAY(float) rest;
  ARRAY(RigJoint) joints;
  ARRAY(RigShift) shifts;
  ARRAY(float) keys;
  ARRAY(RigChannel) channels;
  ARRAY(RigAnimation) animations;
  ARRAY(RigLight) lights;
} Rig;

// All zeros is the rest pose.
typedef struct {
  double times[2], mix;   // `mix` is the second one's share
  uint32_t animations[2]; // counting from 1; 0 is the rest pose
  bool is_passing;        // whatever set it will set it again after a save
} Pose;

// A rig in some pose. All zeros is an empty one, and its holder calls posed_free.
typedef struct {
  ARRAY(float) values;
  ARRAY(Matrix) nodes, joints; // from their own space to the model's
} Posed;

// Whether every reference stays inside it, and every limit is kept.
bool rig_is_sound(const Rig *rig);
void rig_pose(const Rig *rig, const Pose *pose, Posed *posed);
void rig_free(Rig *rig);
void posed_free(Posed *posed);

static inline size_t rig_weight_count(const Rig *rig) {
  return rig->rest.count - RIG_NODE_VALUES * rig->nodes.count;
}

// From one node's values.
Matrix rig_node_matrix(const float values[RIG_NODE_VALUES]);
