#include "draw/discs.h"

#include "base/root.h"
#include "render/batch.h"

#include <math.h>

// The shader's estimate of the distance to the edge is good from this many pixels, and up to this stretch.
static const float LEAST_RADIUS = 1, MOST_STRETCH = 4;
// In logical units. A blended edge leaves a rim under a shape with the same outline, and large ones often
// share theirs, as a pie does with its slices.
static const float MOST_RADIUS = 16;

static struct {
  unsigned setup_version; // what the next three were worked out for
  bool suits_setup;
  float most_radius;
  Float4 to_pixels[3]; // from the world, leaving out its translation
  struct {
    unsigned resets;
    Float4 centre;
    float radius;
  } last; // in pixels
} discs;
ROOT_STATE(discs, LIFETIME_CONTEXT, NULL)

// A faded edge must blend, and would leave a hard one in the depth, the stencil or a mask.
static void consider_setup(void) {
  const Pass *pass = &state.setup.pass;
  const float *m = state.setup.view_projection.m;
  discs.setup_version = state.setup_version;
  discs.suits_setup = !pass->shader && !state.setup.texture && !pass->injection && matrix_is_affine(m) &&
                      blend_hides_clear(pass->blend_mode) && !pipeline_tests_fragments(&pass->pipeline) &&
                      !pass_draws_mask(pass);
  discs.most_radius = MOST_RADIUS * pass->canvas->density;
  Float4 half = {(float)pass->pipeline.viewport.width / 2, (float)pass->pipeline.viewport.height / 2};
  for (size_t i = 0; i < 3; i++) discs.to_pixels[i] = float4_load(m + 4 * i) * half;
}

static inline Float4 in_pixels(const float *world) {
  return discs.to_pixels[0] * world[0] + discs.to_pixels[1] * world[1] + discs.to_pixels[2] * world[2];
}

// Blended edges that pile up turn jagged, which samples never do. They pile up on a canvas that is kept from
// frame to frame, and along a stroke of close circles.
static bool may_pile_up(Float4 centre, float radius) {
  Float4 step = centre - discs.last.centre;
  bool follows_last = discs.last.resets == state.resets && fabsf(radius - discs.last.radius) < 1 &&
                      step[0] * step[0] + step[1] * step[1] < 2 * radius;
  discs.last.resets = state.resets;
  discs.last.centre = centre;
  discs.last.radius = radius;
  return follows_last || state.setup.pass.canvas->cleared_at != state.resets;
}

bool draw_disc(float x, float y, float radius_x, float radius_y) {
  const float *m = state.model.m;
  if (discs.setup_version != state.setup_version) consider_setup();
  if (!discs.suits_setup || !matrix_is_affine(m) || state.color[3] > 1) return false;
  Float4 right = in_pixels(m), up = in_pixels(m + 4), a = right * radius_x, b = up * radius_y;
  float area = fabsf(a[0] * b[1] - a[1] * b[0]);
  float length_a = sqrtf(a[0] * a[0] + a[1] * a[1]), length_b = sqrtf(b[0] * b[0] + b[1] * b[1]);
  float longer = length_a > length_b ? length_a : length_b, wider = 1, taller = 1;
  if (!(area >= LEAST_RADIUS * longer && longer <= discs.most_radius &&
        MOST_STRETCH * area > longer * longer))
    return false;
  if (state.setup.pass.canvas->spec.samples > 1) {
    if (may_pile_up(right * x + up * y + in_pixels(m + 12), longer)) return false;
    // A margin of a pixel holds every sample of the pixels that the faded edge reaches.
    wider += length_b / area;
    taller += length_a / area;
  }
  BatchRoom room = batch_disc();
  Float4 centre = room.columns[0] * x + room.columns[1] * y + room.columns[3];
  Float4 across = room.columns[0] * (radius_x * wider), down = room.columns[1] * (radius_y * taller);
  centre[3] = 0; // the fourth lane carries u
  across[3] = DISC_UV_RADIUS * wider;
  float v = DISC_UV_RADIUS * taller;
  batch_placed_vertex(&room, centre - across - down, -v);
  batch_placed_vertex(&room, centre + across - down, -v);
  batch_placed_vertex(&room, centre + across + down, v);
  batch_placed_vertex(&room, centre - across + down, v);
  batch_fan(&room, 4, state_y_is_up());
  return true;
}
