// Vertices on the GPU, with attributes of any name.
#pragma once

#include "base/box.h"
#include "gpu/command.h"
#include "render/state.h"

enum { MESH_MAX_VERTICES = 1 << 26, MESH_MAX_ATTRIBUTES = 16 };

typedef struct {
  char *name;
  Buffer *buffer;
  bool per_instance;
} MeshAttribute;

typedef struct {
  Object object;
  Primitive primitive;
  int vertex_count, index_count;
  int patch;       // the vertices in each, where the primitive is patches
  Buffer *indices; // or NULL
  ARRAY(MeshAttribute) attributes;
  bool has_positions, has_normals, has_instanced;
  bool is_convex; // as far as is known
  struct {
    uint64_t buffer, version;
    Box3 box;
  } measured;
} Mesh;

extern const ObjectType MESH_TYPE;

// The caller owns the reference.
Mesh *mesh_new(Primitive primitive, int vertex_count);
void mesh_set_patch(Mesh *mesh, int vertices);
// `values` holds `components` numbers for each vertex.
bool mesh_add_attribute(Mesh *mesh, const char *name, int components, const float *values, Error *error);
// The mesh takes a reference. The buffer has an item for each vertex, unless it is `per_instance`.
void mesh_add_buffer(Mesh *mesh, const char *name, Buffer *buffer, bool per_instance);
// Every index must be below the vertex count.
bool mesh_set_indices(Mesh *mesh, const uint32_t *indices, int count, Error *error);
MeshAttribute *mesh_find(const Mesh *mesh, const char *name);
// Ends the list with NULL.
void mesh_list_names(const Mesh *mesh, const char *names[MESH_MAX_ATTRIBUTES + 1]);
// For a mesh of Luster's own, which must be the same whether or not it was made while recording.
void mesh_set_content_hash(Mesh *mesh, uint64_t content_hash);

// How many indices, or vertices where it has none.
int mesh_length(const Mesh *mesh);
// The attribute that limits the number of instances, or NULL.
const MeshAttribute *mesh_shortest_instanced(const Mesh *mesh);
int mesh_triangle_count(const Mesh *mesh);
// Of a_position; zeros where there is none.
void mesh_bounds(const Mesh *mesh, double least[3], double most[3]);
// The same, measured only once for each change.
Box3 mesh_box(Mesh *mesh);

typedef struct {
  const Matrix *model;
  const float *color;
  Texture *texture;
  int first, count; // inside mesh_length
  int instances;
  bool fills_viewport;
  Cull hidden_side;
  Sampling sampling;
  const Injection *shading; // as for a Submission
} MeshDraw;

// The whole mesh, with the current state.
MeshDraw mesh_default_draw(const Mesh *mesh);
void draw_mesh(Mesh *mesh, const MeshDraw *draw);
