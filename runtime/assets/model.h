// A mesh from a file, with its materials and its rig.
#pragma once

#include "formats/model/rig.h"
#include "render/mesh.h"

enum { MODEL_LIST_WIDTH = 1024 }; // of a texture that holds a list

typedef struct {
  float color[4];
  Material material;
} ModelPaint;

// A run of a mesh's indices that share a paint. The centres and the joint are only for what blends.
typedef struct {
  Mesh *mesh;
  int first, count;
  uint32_t paint, joint;
  Float4 centre, bind_centre;
} ModelRun;

// It never changes, and checkpoints share it. Only a model holds references to its objects.
typedef struct {
  int shares;
  ARRAY(void *) objects;
  Mesh *mesh; // its triangles if it has any, or else its lines, or else its points
  ARRAY(ModelPaint) paints;
  ARRAY(ModelRun) runs;
  Box3 bounds; // at rest
  Rig rig;     // but for its shifts, which are in the texture
  Texture *shifts;
  Box3 *joint_boxes; // round the vertices that each joint moves, as they are bound
} ModelContents;

typedef struct {
  Object object;
  ModelContents *contents;
  Pose pose;
} Model;

extern const ObjectType MODEL_TYPE;

// The asset cache owns the reference.
Model *load_model(const char *path, Error *error);
// Counts from 1, and is 0 for a name that it lacks.
uint32_t model_find_animation(const Model *model, const char *name);
void model_set_pose(Model *model, const Pose *pose);
// For a save, after which the line that set a pose may be gone.
void models_drop_passing_poses(void);
