#include "render/coverage.h"

#include <math.h>

// Whether the first shape is a rectangle whose corners lie at or beyond the four corners of the viewport.
static bool starts_with_covering_quad(const Submission *submission) {
  static const uint32_t QUAD[] = {0, 1, 2, 0, 2, 3};
  const BatchColors *batch = &submission->batched;
  if (!batch->indices || submission->range.count < QUAD_INDICES ||
      memcmp(batch->indices, QUAD, sizeof QUAD) != 0)
    return false;
  enum { U = 3 }; // after the position
  if (fabsf(batch->floats[U]) >= DISC_UV_RADIUS) return false;
  Matrix mvp;
  matrix_multiply(&mvp, &submission->pass->projection, &submission->pass->view);
  matrix_multiply(&mvp, &mvp, submission->model);
  unsigned corners = 0;
  for (size_t i = 0; i < 4; i++) {
    const float *at = batch->floats + i * (size_t)batch->stride / sizeof(float), *m = mvp.m;
    float clip[4];
    for (int k = 0; k < 4; k++) clip[k] = m[k] * at[0] + m[4 + k] * at[1] + m[8 + k] * at[2] + m[12 + k];
    if (fminf(fabsf(clip[0]), fabsf(clip[1])) > clip[3] * (1 - 1e-6F) && fabsf(clip[2]) < clip[3])
      corners |= 1U << ((clip[0] > 0) + 2 * (clip[1] > 0));
  }
  return corners == 0xF;
}

bool draw_reaches_every_pixel(const Submission *submission, const Shader *shader) {
  const Pipeline *pipeline = &submission->pass->pipeline;
  Rect whole = texture_rect(submission->pass->canvas);
  return !pipeline->has_scissor && !pipeline_tests_fragments(pipeline) && !pipeline->kept_channels &&
         pipeline->cull == CULL_OFF && memcmp(&pipeline->viewport, &whole, sizeof whole) == 0 &&
         !shader->compiled.may_leave_gaps &&
         (submission->fills_viewport || starts_with_covering_quad(submission));
}

bool draw_replaces_all(const Submission *submission, const Shader *shader) {
  return blend_replaces(submission->pass->blend_mode) && draw_reaches_every_pixel(submission, shader);
}

bool draw_replaces_all_color(const Submission *submission, const Shader *shader) {
  BlendMode mode = submission->pass->blend_mode;
  return (blend_replaces(mode) || mode == BLEND_KEEP_ALPHA) && draw_reaches_every_pixel(submission, shader);
}

bool draw_treats_samples_alike(const Submission *submission, const Shader *shader) {
  if (pipeline_tests_fragments(&submission->pass->pipeline) || shader->compiled.sees_samples) return false;
  return submission->is_smooth ||
         (submission->range.count <= QUAD_INDICES && draw_reaches_every_pixel(submission, shader));
}
