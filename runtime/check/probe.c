// Measures a draw by issuing it again. Floats keep what an 8-bit target, blending and depth would hide.
#include "check/colors.h"

#include "base/log.h"
#include "base/text.h"

// The positions of a larger draw are not captured.
enum { MAX_CORNERS = 6 << 18 };
static const float UNTOUCHED = -3e38F;

static bool grow_scratch(const TextureSpec *target) {
  TextureSpec old = check.scratch ? check.scratch->spec : (TextureSpec){0};
  if (old.width >= target->width && old.height >= target->height) return true;
  TextureSpec spec = {.width = old.width > target->width ? old.width : target->width,
                      .height = old.height > target->height ? old.height : target->height,
                      .format = FORMAT_RGBA32F,
                      .is_canvas = true,
                      .refuses_depth = true,
                      .is_uncharged = true};
  object_drop(check.scratch);
  Error error;
  check.scratch = texture_new(&spec, NULL, format_layout(spec.format), &error);
  if (!check.scratch) log_warning(NULL, 0, "the pixels of draws cannot be examined: %s", error.message);
  return check.scratch != NULL;
}

Fragments check_probe(const Draw *draw, bool greatest) {
  if (!grow_scratch(&draw->pass->canvas->spec)) return (Fragments){0};
  Pipeline pipeline = *draw->pipeline;
  pipeline.blend = blend_factors(BLEND_NONE);
  if (greatest) pipeline.blend.equation = pipeline.blend.equation_alpha = EQUATION_MAX;
  pipeline.depth_test = DEPTH_OFF;
  pipeline.srgb = false;
  target_clear(check.scratch, (float[]){UNTOUCHED, UNTOUCHED, UNTOUCHED, UNTOUCHED}, &draw->area);
  pipeline_apply(&pipeline);
  command_draw_again(&draw->submission->range);

  size_t count = (size_t)draw->area.width * (size_t)draw->area.height;
  Fragments fragments = {memory_resize(NULL, count, sizeof *fragments.pixels), 0};
  texture_read(check.scratch, draw->area, fragments.pixels, format_layout(FORMAT_RGBA32F));
  for (size_t i = 0; i < count; i++)
    if (fragments.pixels[i][3] != UNTOUCHED)
      memmove(fragments.pixels[fragments.count++], fragments.pixels[i], sizeof *fragments.pixels);
  return fragments;
}

Tally check_tally(const Draw *draw, bool greatest) {
  const Pass *pass = draw->pass;
  int channels = pass->blend_mode == BLEND_KEEP_ALPHA ? 3 : format_layout(pass->canvas->spec.format).channels;
  Fragments fragments = check_probe(draw, greatest);
  Tally tally = {.count = fragments.count};
  for (size_t i = 0; i < fragments.count; i++) {
    const float *pixel = fragments.pixels[i];
    float most = brightest(pixel);
    tally.nans += has_nan(pixel, channels);
    tally.black += !(most > 0);
    tally.bright += most > BRIGHT;
    tally.whole += most > BRIGHT && is_whole(pixel);
    tally.most_color = fmaxf(tally.most_color, most);
    tally.most_alpha = fmaxf(tally.most_alpha, pixel[3]);
  }
  free(fragments.pixels);
  return tally;
}

Fragments check_capture(const Draw *draw, char *vertex) {
  size_t count = range_corner_count(&draw->submission->range);
  if (count > MAX_CORNERS || draw->shader->has_storage) return (Fragments){0};
  const Program *program = draw->compiled->program;
  size_t known = check.tables[CAPTURERS].records.count;
  Program **capturer = check_record(CAPTURERS, draw->compiled->hash + !vertex, sizeof(Program *));
  if (check.tables[CAPTURERS].records.count > known) {
    if (!vertex) vertex = draw->compiled->listings[GLSL_VERTEX]->text;
    char *fragment = string_format("%.*s\nvoid main() {}\n", (int)strcspn(vertex, "\n"), vertex);
    *capturer = program_new_variant(program, (char *[PROGRAM_STAGES]){vertex, fragment}, true);
    free(fragment);
  }
  if (!*capturer) return (Fragments){0};
  Fragments corners = {memory_new(count, sizeof *corners.pixels), count};
  program_use_variant(*capturer, program);
  command_capture(&draw->submission->range, corners.pixels, count);
  program_use(program);
  return corners;
}
