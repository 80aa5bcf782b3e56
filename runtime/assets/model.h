// A mesh from a file, with its materials.
#pragma once

#include "render/mesh.h"

typedef struct {
  int first, count;
  float color[4];
  Texture *texture; // or NULL
  bool see_through;
} MaterialRun;

typedef struct {
  Mesh *mesh;
  ARRAY(MaterialRun) runs;
  double least[3], most[3];
} ModelContents;

typedef struct {
  Object object;
  ModelContents contents;
} Model;

extern const ObjectType MODEL_TYPE;

// The asset cache owns the reference.
Model *load_model(const char *path, Error *error);
// The range counts indices. A texture in the drawing state replaces the materials' own.
void draw_model(const Model *model, int first, int count, int instances);
