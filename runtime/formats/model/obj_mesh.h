// Turns OBJ's faces, whose corners index each attribute apart, into triangles over shared vertices.
// All zeros is an empty mesh, and its holder calls obj_mesh_free.
#pragma once

#include "formats/model/model_data.h"

#define OBJ_NONE UINT32_MAX

// Any other value is the number of a smoothing group.
#define OBJ_FLAT 0U
#define OBJ_SMOOTH_BY_ANGLE UINT32_MAX

typedef struct {
  float x, y, z;
} ObjVector;

typedef struct {
  float u, v;
} ObjUv;

typedef struct {
  float rgba[4];
} ObjColor;

typedef struct {
  uint32_t position, uv, normal; // from 0; the last two may be OBJ_NONE
} ObjCorner;

// Vertices and blends are each chained by position, newest first. A link is an index plus one.
typedef struct {
  ObjCorner corner;
  uint32_t older;
} ObjVertex;

// A normal that is summed over the faces round a position.
typedef struct {
  ObjVector first_face;
  uint32_t smoothing, normal, older;
} ObjBlend;

typedef ARRAY(uint32_t) ObjIndices;

typedef struct {
  // The caller fills these four before the first face. `colors` is empty or as long as `positions`.
  ARRAY(ObjVector) positions;
  ARRAY(ObjColor) colors;
  ARRAY(ObjUv) uvs;
  ARRAY(ObjVector) normals;

  ARRAY(ObjVertex) vertices;
  ARRAY(ObjBlend) blends;
  uint32_t *newest_vertex, *newest_blend;
  ARRAY(ObjIndices) triangles; // for each material
  ARRAY(float) outline;        // of the face in hand
  ObjIndices face_vertices;
  bool has_uvs;
} ObjMesh;

// Takes 3 to TRIANGULATE_MAX_POINTS corners, all in range. Materials are numbered in order of first use.
void obj_mesh_add_face(ObjMesh *mesh, const ObjCorner *corners, size_t count, uint32_t smoothing,
                       uint32_t material);
// Adds a line or a point. A mesh holds only faces, only lines or only points.
void obj_mesh_add_loose(ObjMesh *mesh, const ObjCorner *corners, size_t count, uint32_t material);
// Fills all of `model` but its materials, with one part for each.
void obj_mesh_finish(ObjMesh *mesh, ModelData *model);
void obj_mesh_free(ObjMesh *mesh);
