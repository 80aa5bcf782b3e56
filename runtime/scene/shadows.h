// Soft shadows. A scene is drawn twice: the first time its meshes are only listed, and then drawn from each
// light into a tile of one depth atlas; the second time they read it.
#pragma once

#include "assets/model.h"
#include "scene/lighting.h"
#include "scene/shading.h"

// Each pushes the drawing state, which the caller pops after drawing the scene.
bool shadows_begin_gathering(Error *error);
bool shadows_begin_shading(Error *error);

// This comes before a model is posed, so that the scene can start from the same poses the second time.
void shadows_note_pose(Model *model);
void shadows_add_caster(Mesh *mesh, const MeshDraw *draw, const MeshExtras *extras);
// Differs for each atlas that is drawn. It is 0 if nothing has cast a shadow.
uint64_t shadows_serial(void);
// Gives the uniforms of shaders/include/luster/material.glsl their values. A light that was not among the
// casters' has no shadows.
void shadows_put(const Lights *lights, UniformSet *values);
// Lets go of the casters, should an error have left any.
void shadows_forget(void);
