// The light that falls on a material, from all that a sketch and a model's file may say of it.
#pragma once

#include "render/state.h"

// It has no padding, so that its bytes can be compared.
typedef struct {
  Texture *environment; // NULL for the studio
  float intensity;
  Lights lights;
} Lighting;

// For a draw under the current state. `own` are a model's lights, in the world, or NULL.
Lighting lighting_now(const Lights *own);
// Gives the uniforms of shaders/include/luster/material.glsl their values, but for the environment's
// textures.
void lighting_put(const Lighting *lighting, UniformSet *values);
// Takes a light from a matrix's space to the world.
PunctualLight light_placed(PunctualLight light, const Matrix *matrix);
