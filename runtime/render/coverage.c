#include "render/coverage.h"
#include "base/float4.h"
#include "render/batch.h"

#include <math.h>

static Matrix mvp_of(const Submission *submission) {
  Matrix mvp;
  matrix_multiply(&mvp, &submission->pass->projection, &submission->pass->view);
  matrix_multiply(&mvp, &mvp, submission->model);
  return mvp;
}

static Float4 in_clip_space(const Matrix *mvp, const BatchColors *batch, size_t vertex) {
  const float *at = batch->floats + vertex * (size_t)batch->stride / sizeof(float);
  return float4_transform(mvp->m, (Float4){at[0], at[1], at[2], 1});
}

// Whether the first shape is a rectangle whose corners lie at or beyond the four corners of the viewport.
static bool starts_with_covering_quad(const Submission *submission) {
  static const uint32_t QUAD[] = {0, 1, 2, 0, 2, 3};
  const BatchColors *batch = &submission->batched;
  if (!batch->indices || submission->range.count < QUAD_INDICES ||
      memcmp(batch->indices, QUAD, sizeof QUAD) != 0)
    return false;
  if (fabsf(((const BatchVertex *)batch->floats)->uv[0]) >= DISC_UV_RADIUS) return false;
  Matrix mvp = mvp_of(submission);
  unsigned corners = 0;
  for (size_t i = 0; i < 4; i++) {
    Float4 clip = in_clip_space(&mvp, batch, i);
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
  int rough = submission->range.count - submission->smooth_count;
  return rough == 0 || (rough <= QUAD_INDICES && draw_reaches_every_pixel(submission, shader));
}

// Past a few hundred shapes the search would cost more than it is likely to save.
Rect draw_bounds(const Submission *submission) {
  enum { MOST_INDICES = 256 * QUAD_INDICES };
  const BatchColors *batch = &submission->batched;
  Rect whole = texture_rect(submission->pass->canvas), viewport = submission->pass->pipeline.viewport;
  if (!submission_is_smooth(submission) || !batch->indices || submission->range.count > MOST_INDICES)
    return whole;
  Matrix mvp = mvp_of(submission);
  float least[2] = {INFINITY, INFINITY}, most[2] = {-INFINITY, -INFINITY};
  for (int i = 0; i < submission->range.count; i++) {
    Float4 clip = in_clip_space(&mvp, batch, batch->indices[i]);
    if (clip[3] != 1 || !isfinite(clip[0] + clip[1])) return whole;
    float pixel[] = {(float)viewport.x + (clip[0] + 1) * (float)viewport.width / 2,
                     (float)viewport.y + (clip[1] + 1) * (float)viewport.height / 2};
    for (int axis = 0; axis < 2; axis++) {
      least[axis] = fminf(least[axis], pixel[axis]);
      most[axis] = fmaxf(most[axis], pixel[axis]);
    }
  }
  float left = fmaxf(least[0] - 1, 0), right = fminf(most[0] + 2, (float)whole.width);
  float bottom = fmaxf(least[1] - 1, 0), top = fminf(most[1] + 2, (float)whole.height);
  if (!(left + 1 <= right && bottom + 1 <= top)) return (Rect){0};
  return (Rect){(int)left, (int)bottom, (int)right - (int)left, (int)top - (int)bottom};
}
