// Draws a mesh as part of a scene: with its material, its pose, the lights and their shadows.
#pragma once

#include "base/box.h"
#include "render/mesh.h"

// A rig's pose as shaders/builtin/scene_vertices.glsl reads it.
typedef struct {
  const Float4 *texels;
  size_t count, weights_at;
  Texture *shifts; // or NULL
  uint64_t serial; // differs between any two that differ
} PoseTexels;

// Any member may be NULL.
typedef struct {
  const Material *material; // in place of the state's, if it is physical; its colour's map is the draw's
  const PoseTexels *pose;
  const Lights *lights; // as for lighting_now
  const Box3 *bounds;   // in place of the mesh's
} MeshExtras;

void scene_draw_with(Mesh *mesh, const MeshDraw *draw, const MeshExtras *extras);

static inline void scene_draw(Mesh *mesh, const MeshDraw *draw) {
  const Setup *setup = &state.setup;
  if (setup->scenery || setup->pass.purpose || setup->pass.shader)
    scene_draw_with(mesh, draw, &(MeshExtras){0});
  else
    draw_mesh(mesh, draw);
}

// Lets go of the textures of the last draw.
void scene_end_frame(void);
