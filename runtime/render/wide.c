#include "render/wide.h"

#include "base/log.h"
#include "glsl/rewrite/wide.h"
#include "gpu/device.h"
#include "gpu/webgl/pull.h"

#include <math.h>

static bool pulls(GlslWidening widening) {
  return widening != WIDEN_VIEWPORT && !gpu_supports(FEATURE_GEOMETRY);
}

static int locate(const void *program, const char *driver_name) {
  char *name = glsl_user_name(driver_name);
  int location = -1;
  ARRAY_EACH (attribute, ((const Program *)program)->attributes)
    if (strcmp(attribute->name, name) == 0) location = attribute->location;
  free(name);
  return location;
}

// Its program is NULL for a shader that only compiles as OpenGL ES, which has no geometry stage.
static const WideProgram *wide_program(const Compiled *compiled, GlslWidening widening) {
  WideProgram *wide = &compiled->wide[widening];
  if (wide->was_compiled) return wide;
  const GlslListing *vertex = compiled->listings[GLSL_VERTEX], *fragment = compiled->listings[GLSL_FRAGMENT];
  GlslWideStages stages = pulls(widening)
                              ? glsl_pulling_stages(vertex, fragment, widening, locate, compiled->program)
                              : glsl_wide_stages(vertex, fragment, widening);
  char *texts[PROGRAM_STAGES] = {stages.vertex, stages.fragment, [GLSL_GEOMETRY] = stages.geometry};
  *wide = (WideProgram){program_new_variant(compiled->program, texts, false), NULL, true};
  for (size_t i = 0; wide->program && i < wide->program->uniforms.count; i++)
    if (strcmp(wide->program->uniforms.items[i].name, GLSL_WIDE_UNIFORM) == 0)
      wide->setting = wide->program->uniforms.items + i;
  if (!wide->program)
    log_warning(NULL, 0,
                "the driver refused to widen this shader's points or lines, so its own limits apply");
  for (int i = 0; i < PROGRAM_STAGES; i++) free(texts[i]);
  return wide;
}

// `setting` is the value of GLSL_WIDE_UNIFORM.
static bool draw_widened(const DrawRange *range, const Compiled *compiled, GlslWidening widening,
                         const Pipeline *pipeline, const double setting[3]) {
  const WideProgram *wide = wide_program(compiled, widening);
  if (!wide->program) return false;
  pipeline_apply(pipeline);
  program_use_variant(wide->program, compiled->program);
  if (wide->setting) program_set(wide->setting, setting, 1);
  if (pulls(widening))
    pull_draw(range, compiled->program, wide->program);
  else
    command_draw(range);
  program_use(compiled->program);
  return true;
}

static bool draw_as_quads(const DrawRange *range, const Compiled *compiled, GlslWidening widening,
                          Pipeline pipeline) {
  pipeline.wire = false;
  if (widening != WIDEN_WIRE) pipeline.cull = CULL_OFF;
  double setting[] = {pipeline.viewport.width, pipeline.viewport.height,
                      widening == WIDEN_POINTS ? pipeline.point_size : fmaxf(pipeline.line_width, 1)};
  return draw_widened(range, compiled, widening, &pipeline, setting);
}

static bool draw_in_guard_band(const DrawRange *range, const Compiled *compiled, Pipeline pipeline) {
  float scale[2], largest = gpu_limits()->max_point_size;
  pipeline_add_guard_band(&pipeline, compiled->sets_point_size ? largest : pipeline.point_size, scale);
  return draw_widened(range, compiled, WIDEN_VIEWPORT, &pipeline, (double[]){scale[0], scale[1], largest});
}

static bool draw_wide(const DrawRange *range, const Compiled *compiled, const Pipeline *pipeline) {
  if (compiled->has_later_stages || compiled->clip_distances || range->primitive > PRIMITIVE_POINTS)
    return false;
  int corners = primitive_corners(range->primitive);
  if (corners > 1) // where there is no geometry stage, there is no polygon mode either
    return (corners == 2 || pipeline->wire) &&
           (pipeline->line_width > 1 || (corners == 3 && pulls(WIDEN_WIRE))) &&
           draw_as_quads(range, compiled, corners == 2 ? WIDEN_LINES : WIDEN_WIRE, *pipeline);
  if (pipeline->point_size > gpu_limits()->max_point_size)
    return draw_as_quads(range, compiled, WIDEN_POINTS, *pipeline);
  return !wide_can_scale_projection(compiled) && (compiled->sets_point_size || pipeline->point_size > 1) &&
         draw_in_guard_band(range, compiled, *pipeline);
}

void wide_draw(const DrawRange *range, const Compiled *compiled, const Pipeline *pipeline) {
  if (draw_wide(range, compiled, pipeline)) return;
  pipeline_apply(pipeline);
  command_draw(range);
}

void wide_scale_projection(Pass *pass, float point_size) {
  float scale[2];
  // A margin of a pixel allows for rounding in a size that was limited to the largest.
  if (point_size > gpu_limits()->max_point_size + 1) return;
  pipeline_add_guard_band(&pass->pipeline, point_size, scale);
  Matrix shrink = MATRIX_IDENTITY;
  matrix_scale(&shrink, scale[0], scale[1], 1);
  matrix_multiply(&pass->projection, &shrink, &pass->projection);
}
