// Paths: outlines that a sketch builds once, and that are flattened as finely as they are seen.
#pragma once

#include "base/object.h"
#include "draw/shapes.h"

typedef struct {
  Object object;
  Curves curves; // change them between path_will_change and the next use
  FillRule rule;
  size_t charged; // its memory counts towards the GPU's cap
  // The rest follows from those.
  struct {
    Fineness stroked, filled; // zeros until `lines` and `triangles` are made
    Polylines lines;
    Triangles triangles;
    Polylines measured;
    ARRAY(double) distances; // along the path, to each point of that
  } cache;
} Path;

extern const ObjectType PATH_TYPE;

// The caller owns the reference.
Path *path_new(FillRule rule);
// `how` identifies the change.
void path_will_change(Path *path, const void *how, size_t size);

// Brings `charged` up to what it holds now.
bool path_charge(Path *path, Error *error);

double path_length(Path *path);
// The point at a share of its length, and the direction there. Zeros for an empty path.
void path_locate(Path *path, double share, double point[2], double *angle);
Box path_bounds(Path *path);

// Fills or strokes it, as the state says.
bool draw_path(Path *path, Error *error);
// `controls` holds x, y and z for four points.
void draw_bezier(const float controls[12]);
