// Works out particles' vertices on the GPU, ahead of whatever shader draws them.
#pragma once

#include "draw/billboard.h"
#include "draw/particles/particles.h"

typedef enum {
  LOOK_QUADS,
  LOOK_POINTS,  // for a shader that is written for them
  LOOK_SQUARES, // points for the built-in shader's FORM_SQUARES
  LOOK_TRAILS,
  LOOK_MESHES, // as instances
  LOOK_COUNT,
} Look;

// The particles of one draw.
typedef struct {
  Particles *particles;
  Billboard billboard;
  Texture *texture; // NULL only for meshes
  size_t count;
  const float *order; // the slot of each, or NULL for the first `count`
} Cloud;

// Uploads what the GPU lacks. Between this and vertices_end, vertices_inject may come any number of times.
bool vertices_begin(const Cloud *cloud, Error *error);
// Makes the draws that follow get their vertices so.
void vertices_inject(Look look);
void vertices_end(void);
