#include "scene/sky.h"

#include "base/float4.h"
#include "base/root.h"
#include "render/frame.h"
#include "scene/environment.h"

static struct {
  unsigned drawing; // one more than that of the frame in which it may be drawn again, or 0
  Matrix camera;    // under which it has been drawn
} sky;
ROOT_STATE(sky, LIFETIME_RUN, NULL)

// Parallel rays would show one colour, so under such a camera the sky has an upright perspective of its own.
static void find_rays(const Pass *pass, float rays[9]) {
  const float *lens = pass->projection.m;
  Matrix eye = MATRIX_IDENTITY;
  matrix_invert(&eye, &pass->view);
  bool has_lens = pass_has_perspective(pass);
  Float4 right = float4_load(eye.m) * (has_lens ? 1 / lens[0] : (float)state_aspect() / 2);
  Float4 up = float4_load(eye.m + 4) * (has_lens ? 1 / lens[5] : 0.5F);
  Float4 columns[] = {right, up, right * lens[8] + up * lens[9] - float4_load(eye.m + 8)};
  for (size_t i = 0; i < 9; i++) rays[i] = columns[i / 3][i % 3];
}

static void draw_sky(void) {
  const Scenery *scenery = state.setup.scenery;
  if (!scenery || !scenery->has_environment) return;
  Pass pass = state.setup.pass;
  pass.gradient = NULL;
  pass.injection = NULL;
  pass.pipeline.depth_test = DEPTH_LEQUAL;
  pass.pipeline.depth_write = false;
  pass.pipeline.cull = CULL_OFF;
  float rays[9];
  find_rays(&pass, rays);
  environment_draw(&pass, scenery->environment, scenery->intensity, rays);
  sky.camera = state.setup.view_projection;
}

void sky_show(void) {
  if (state.setup.pass.purpose == PURPOSE_GATHERING) return;
  sky.drawing = frame_now()->drawing + 1;
  draw_sky();
}

void sky_before_mesh(void) {
  if (sky.drawing != frame_now()->drawing + 1 || state.setup.pass.purpose >= PURPOSE_GATHERING) return;
  sky.drawing = 0;
  if (memcmp((void *)&sky.camera, (void *)&state.setup.view_projection, sizeof(Matrix)) != 0) draw_sky();
}
