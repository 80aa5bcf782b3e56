#include "draw/billboard.h"

#include "render/state.h"

#include <math.h>

static float pixels_per_unit(void) {
  const Pass *pass = &state.setup.pass;
  Matrix modelview;
  matrix_multiply(&modelview, &pass->view, &state.model);
  const float *m = modelview.m;
  float scale = fmaxf(hypotf(hypotf(m[0], m[1]), m[2]), hypotf(hypotf(m[4], m[5]), m[6]));
  return scale * fabsf(pass->projection.m[5]) * (float)pass->pipeline.viewport.height / 2;
}

Billboard billboard_now(void) {
  Billboard billboard = {.pixels_per_unit = pixels_per_unit()};
  Matrix inverse;
  matrix_multiply(&billboard.mvp, &state.setup.view_projection, &state.model);
  billboard.has_axes = matrix_invert(&inverse, &billboard.mvp);
  const Rect *viewport = &state.setup.pass.pipeline.viewport;
  for (int i = 0; i < 3 && billboard.has_axes; i++) {
    billboard.right[i] = 2 * inverse.m[i] * billboard.pixels_per_unit / (float)viewport->width;
    billboard.up[i] = 2 * inverse.m[4 + i] * billboard.pixels_per_unit / (float)viewport->height;
  }
  return billboard;
}
