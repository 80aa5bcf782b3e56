// Boxes whose sides lie along the axes.
#pragma once

#include "base/float4.h"
#include "base/matrix.h"

typedef struct {
  Float4 least, most;
} Box3;

#define BOX_EMPTY ((Box3){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}})

static inline Float4 matrix_apply(const Matrix *matrix, Float4 v) {
  const float *m = matrix->m;
  return float4_load(m) * v[0] + float4_load(m + 4) * v[1] + float4_load(m + 8) * v[2] +
         float4_load(m + 12) * v[3];
}

static inline bool box_is_empty(Box3 box) { return !(box.least[0] <= box.most[0]); }
static inline float box_radius(Box3 box) { return float4_length(box.most - box.least) / 2; }
static inline Box3 box_grown(Box3 box, float margin) { return (Box3){box.least - margin, box.most + margin}; }

// As a point, whose last number is 1.
static inline Float4 box_centre(Box3 box) {
  Float4 centre = box.least / 2 + box.most / 2;
  centre[3] = 1;
  return centre;
}

// NaN in the second is left out.
static inline Box3 box_union(Box3 box, Box3 other) {
  for (int i = 0; i < 3; i++) {
    if (other.least[i] < box.least[i]) box.least[i] = other.least[i];
    if (other.most[i] > box.most[i]) box.most[i] = other.most[i];
  }
  return box;
}

static inline Box3 box_transformed(Box3 box, const Matrix *matrix) {
  Float4 centre = matrix_apply(matrix, box_centre(box)), half = (box.most - box.least) / 2, reach = {0};
  for (size_t i = 0; i < 9; i++) reach[i % 3] += fabsf(matrix->m[i / 3 * 4 + i % 3]) * half[i / 3];
  return (Box3){centre - reach, centre + reach};
}

// False only if it lies wholly beyond one side of a camera's view, or behind it.
static inline bool box_may_show(Box3 box, const Matrix *view_projection) {
  unsigned beyond = ~0U;
  for (int i = 0; i < 8; i++) {
    Float4 corner = {(i & 1 ? box.most : box.least)[0], (i & 2 ? box.most : box.least)[1],
                     (i & 4 ? box.most : box.least)[2], 1};
    Float4 clip = matrix_apply(view_projection, corner);
    beyond &= (clip[0] > clip[3]) | (-clip[0] > clip[3]) << 1U | (clip[1] > clip[3]) << 2U |
              (-clip[1] > clip[3]) << 3U | (clip[3] < 0) << 4U;
  }
  return !beyond;
}
