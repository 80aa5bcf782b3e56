// Vertices on the GPU, with attributes of any name.
#pragma once

#include "draw/state.h"
#include "gpu/command.h"

enum { MESH_MAX_VERTICES = 1 << 26, MESH_MAX_ATTRIBUTES = 16 };

typedef struct {
  char *name;
  int components;
  Buffer *floats;
  Buffer *integers; // made when a shader declares the attribute as one
} MeshAttribute;

typedef struct {
  Object object;
  Primitive primitive;
  int vertex_count, index_count;
  Buffer *indices; // or NULL
  ARRAY(MeshAttribute) attributes;
} Mesh;

extern const ObjectType MESH_TYPE;

// The caller owns the reference.
Mesh *mesh_new(Primitive primitive, int vertex_count);
// `values` holds `components` numbers for each vertex.
bool mesh_add_attribute(Mesh *mesh, const char *name, int components, const float *values, Error *error);
// Every index must be below the vertex count.
bool mesh_set_indices(Mesh *mesh, const uint32_t *indices, int count, Error *error);
MeshAttribute *mesh_find(const Mesh *mesh, const char *name);
// The vertices must exist.
void mesh_update(Mesh *mesh, MeshAttribute *attribute, int first, int count, const float *values);

// How many indices, or vertices where it has none.
int mesh_length(const Mesh *mesh);
int mesh_triangle_count(const Mesh *mesh);
// Of a_position; zeros where there is none.
void mesh_bounds(const Mesh *mesh, double least[3], double most[3]);

typedef struct {
  const Matrix *model;
  const float *color;
  Texture *texture;
  int first, count; // inside mesh_length
} MeshDraw;

// The whole mesh, with the current state.
MeshDraw mesh_default_draw(const Mesh *mesh);
void draw_mesh(Mesh *mesh, const MeshDraw *draw);
