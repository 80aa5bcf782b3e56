// Measures a draw's fragments and corners.
#include "check/colors.h"

#include "base/log.h"
#include "base/text.h"
#include "debug/reissue.h"
#include "gpu/device.h"

// The positions of a larger draw are not captured.
enum { MAX_CORNERS = 6 << 18 };
Fragments check_probe(const Draw *draw, bool greatest) {
  const TextureSpec *target = &draw->pass->canvas->spec;
  Error error;
  if (!reissue_fit_canvas(&check.scratch, target->width, target->height, false, &error)) {
    log_warning(NULL, 0, "the pixels of draws cannot be examined: %s", error.message);
    return (Fragments){0};
  }
  Pipeline pipeline = reissue_pipeline(draw->pipeline);
  if (greatest) pipeline.blend.equation = pipeline.blend.equation_alpha = EQUATION_MAX;
  reissue_clear(check.scratch, draw->area);
  pipeline_apply(&pipeline);
  command_draw(&draw->submission->range);

  size_t count = (size_t)draw->area.width * (size_t)draw->area.height;
  Fragments fragments = {memory_resize(NULL, count, sizeof *fragments.pixels), 0};
  texture_read(check.scratch, draw->area, fragments.pixels, format_layout(FORMAT_RGBA32F));
  for (size_t i = 0; i < count; i++)
    if (fragments.pixels[i][3] != REISSUE_UNTOUCHED)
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
  bool is_plain = !draw->compiled->has_later_stages && draw->submission->range.primitive <= PRIMITIVE_POINTS;
  if (count > MAX_CORNERS || draw->shader->has_storage || !is_plain || !gpu_supports(FEATURE_QUERIES))
    return (Fragments){0};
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
