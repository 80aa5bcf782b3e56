// Picks points evenly over a mesh's triangles, or among its vertices if it has none.
#pragma once

#include "base/float4.h"
#include "render/mesh.h"

typedef struct {
  Float4 place, outwards;
} SurfacePoint;

// All zeros is an empty one; its holder calls surface_free.
typedef struct {
  uint64_t identity[3]; // of what it was made from
  size_t corners;       // of each face: 3 or 1
  ARRAY(Float4) points; // face by face
  ARRAY(double) areas;  // of each face and those before it
} Surface;

// A Mesh's or a Model's.
Mesh *geometry_mesh(const Object *geometry);
// Reads the mesh again if it has changed.
void surface_follow(Surface *surface, const Mesh *mesh);
// The three numbers are random, from 0 up to 1. A flat shape's outwards is away from its origin.
SurfacePoint surface_point(const Surface *surface, float which, float first, float second, bool is_flat);
void surface_free(Surface *surface);
