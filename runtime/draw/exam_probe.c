// Issues a draw again into floats, which keep what an 8-bit target, blending and the depth test would hide.
#include "draw/exam_private.h"

static const float UNTOUCHED = -3e38F;

static Texture *scratch;

// It only ever grows.
static bool make_scratch(Rect area) {
  TextureSpec spec = {.width = area.x + area.width,
                      .height = area.y + area.height,
                      .format = FORMAT_RGBA32F,
                      .is_canvas = true,
                      .refuses_depth = true};
  if (scratch && scratch->spec.width >= spec.width && scratch->spec.height >= spec.height) return true;
  if (scratch && scratch->spec.width > spec.width) spec.width = scratch->spec.width;
  if (scratch && scratch->spec.height > spec.height) spec.height = scratch->spec.height;
  object_drop(scratch);
  Error ignored;
  scratch = texture_new(&spec, NULL, format_layout(spec.format), &ignored);
  return scratch != NULL;
}

Fragments exam_probe(const ExamDraw *draw, Rect area, bool greatest) {
  if (!make_scratch(texture_rect(draw->submission->pass->canvas))) return (Fragments){0};
  Pipeline pipeline = *draw->pipeline;
  pipeline.blend = blend_factors(BLEND_NONE);
  if (greatest) pipeline.blend.equation = pipeline.blend.equation_alpha = EQUATION_MAX;
  pipeline.depth_test = DEPTH_OFF;
  pipeline.srgb = false;
  target_clear(scratch, (float[]){UNTOUCHED, UNTOUCHED, UNTOUCHED, UNTOUCHED}, &area);
  pipeline_apply(&pipeline);
  command_draw_again(&draw->submission->range);

  size_t count = (size_t)area.width * (size_t)area.height;
  Fragments fragments = {memory_resize(NULL, count, sizeof *fragments.pixels), 0};
  texture_read(scratch, area, fragments.pixels, format_layout(FORMAT_RGBA32F));
  for (size_t i = 0; i < count; i++)
    if (fragments.pixels[i][3] != UNTOUCHED)
      memmove(fragments.pixels[fragments.count++], fragments.pixels[i], sizeof *fragments.pixels);
  return fragments;
}

// Counts the pixels that have the symptom, and finds the watch that most of them passed first.
static size_t run_trace(const ExamDraw *draw, Rect area, Symptom symptom, size_t watches, size_t *commonest) {
  Fragments fragments = exam_probe(draw, area, false);
  size_t *votes = memory_new(watches + 1, sizeof *votes), count = 0;
  *commonest = 0;
  for (size_t i = 0; i < fragments.count; i++) {
    float number = fragments.pixels[i][0];
    if (fragments.pixels[i][symptom] != 1) continue;
    count++;
    if (number >= 1 && number <= (float)watches && ++votes[(size_t)number] > votes[*commonest])
      *commonest = (size_t)number;
  }
  free(votes);
  free(fragments.pixels);
  return count;
}

// Shaders often work out a NaN that they never use. The culprit is the one whose mending mends the picture.
static size_t find_culprit(const ExamDraw *draw, Rect area, Symptom symptom, const Program *traced,
                           size_t watches) {
  double healed[GLSL_MAX_HEALED] = {0};
  size_t suspect, next, before = run_trace(draw, area, symptom, watches, &suspect);
  for (int i = 0; suspect && i < GLSL_MAX_HEALED; i++, suspect = next) {
    healed[i] = (double)suspect;
    ARRAY_EACH (uniform, traced->uniforms)
      if (strcmp(uniform->name, GLSL_HEALED_UNIFORM) == 0) program_set(uniform, healed, GLSL_MAX_HEALED / 4);
    if (run_trace(draw, area, symptom, watches, &next) < before) return suspect;
  }
  return 0;
}

bool exam_trace_nan(const ExamDraw *draw, Rect area, Symptom symptom, GlslWatch *culprit) {
  const Compiled *compiled = &draw->shader->compiled;
  if (!compiled->listings[GLSL_FRAGMENT]->colour) return false;
  GlslTrace trace = glsl_listing_trace(compiled->listings[GLSL_FRAGMENT]);
  Program *traced = program_new_variant(
      compiled->program, (char *[3]){compiled->listings[GLSL_VERTEX]->text, trace.text}, false);
  if (traced) program_use_variant(traced, compiled->program);
  size_t number = traced ? find_culprit(draw, area, symptom, traced, trace.watches.count) : 0;
  if (number) *culprit = trace.watches.items[number - 1];
  program_use(compiled->program);
  program_free(traced);
  free(trace.text);
  ARRAY_FREE(trace.watches);
  return number > 0;
}

void exam_probe_close(void) { OBJECT_ASSIGN(scratch, NULL); }
