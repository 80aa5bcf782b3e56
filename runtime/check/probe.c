// Issues a draw again into floats, which keep what an 8-bit target, blending and the depth test would hide.
#include "check/private.h"

#include "base/log.h"
#include "base/text.h"

static const float UNTOUCHED = -3e38F;

static Texture *scratch;

// It only ever grows.
static bool make_scratch(Rect area) {
  TextureSpec spec = {.width = area.x + area.width,
                      .height = area.y + area.height,
                      .format = FORMAT_RGBA32F,
                      .is_canvas = true,
                      .refuses_depth = true,
                      .is_uncharged = true};
  if (scratch && scratch->spec.width >= spec.width && scratch->spec.height >= spec.height) return true;
  if (scratch && scratch->spec.width > spec.width) spec.width = scratch->spec.width;
  if (scratch && scratch->spec.height > spec.height) spec.height = scratch->spec.height;
  object_drop(scratch);
  Error error;
  scratch = texture_new(&spec, NULL, format_layout(spec.format), &error);
  if (!scratch) log_warning(NULL, 0, "the pixels of draws cannot be examined: %s", error.message);
  return scratch != NULL;
}

Fragments check_probe(const CheckDraw *draw, Rect area, bool greatest) {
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

typedef struct {
  size_t count;     // of the pixels that have the symptom
  size_t commonest; // the watch that most of them passed first, or 0
  double steps;     // the watches passed, in all pixels
} Poll;

// Frees the fragments. With no symptom, all of them count.
static Poll take_poll(Fragments fragments, Symptom symptom, size_t watches) {
  size_t *votes = memory_new(watches + 1, sizeof *votes);
  Poll poll = {0};
  for (size_t i = 0; i < fragments.count; i++) {
    float number = fragments.pixels[i][0];
    poll.steps += fragments.pixels[i][3];
    if (symptom && fragments.pixels[i][symptom] != 1) continue;
    poll.count++;
    if (number >= 1 && number <= (float)watches && ++votes[(size_t)number] > votes[poll.commonest])
      poll.commonest = (size_t)number;
  }
  free(votes);
  free(fragments.pixels);
  return poll;
}

// Shaders often work out a NaN that they never use. The culprit is the one whose mending mends the picture.
static bool find_culprit(const CheckDraw *draw, Rect area, Symptom symptom, const Program *traced,
                         const GlslTrace *trace, Culprit *culprit) {
  double healed[GLSL_MAX_HEALED] = {0};
  Poll before = take_poll(check_probe(draw, area, false), symptom, trace->watches.count);
  size_t suspect = before.commonest;
  for (int i = 0; suspect && i < GLSL_MAX_HEALED; i++) {
    healed[i] = (double)suspect;
    ARRAY_EACH (uniform, traced->uniforms)
      if (strcmp(uniform->name, GLSL_HEALED_UNIFORM) == 0) program_set(uniform, healed, GLSL_MAX_HEALED / 4);
    Poll after = take_poll(check_probe(draw, area, false), symptom, trace->watches.count);
    if (after.count < before.count) {
      *culprit = (Culprit){trace->watches.items[suspect - 1], before.count - after.count,
                           after.steps != before.steps};
      return true;
    }
    suspect = after.commonest;
  }
  return false;
}

static void end_trace(const Compiled *compiled, Program *traced, GlslTrace *trace) {
  program_use(compiled->program);
  program_free(traced);
  free(trace->text);
  ARRAY_FREE(trace->watches);
}

bool check_trace_nan(const CheckDraw *draw, Rect area, Symptom symptom, Culprit *culprit) {
  const Compiled *compiled = &draw->shader->compiled;
  if (!compiled->own_fragment || !compiled->listings[GLSL_FRAGMENT]->colour) return false;
  GlslTrace trace = glsl_listing_trace(compiled->listings[GLSL_FRAGMENT]);
  Program *traced = program_new_variant(
      compiled->program, (char *[PROGRAM_STAGES]){compiled->listings[GLSL_VERTEX]->text, trace.text}, false);
  if (traced) program_use_variant(traced, compiled->program);
  bool found = traced && find_culprit(draw, area, symptom, traced, &trace, culprit);
  end_trace(compiled, traced, &trace);
  return found;
}

Program *check_new_capturer(const Compiled *compiled, char *vertex) {
  char *fragment = string_format("%.*s\nvoid main() {}\n", (int)strcspn(vertex, "\n"), vertex);
  Program *capturer =
      program_new_variant(compiled->program, (char *[PROGRAM_STAGES]){vertex, fragment}, true);
  free(fragment);
  return capturer;
}

bool check_trace_vertices(const CheckDraw *draw, GlslWatch *watch) {
  const Compiled *compiled = &draw->shader->compiled;
  size_t count = range_corner_count(&draw->submission->range), number = 0;
  if (!compiled->own_vertex || count > CHECK_MAX_CORNERS) return false;
  GlslListing listing = *compiled->listings[GLSL_VERTEX];
  listing.colour = "gl_Position";
  GlslTrace trace = glsl_listing_trace(&listing);
  Program *traced = check_new_capturer(compiled, trace.text);
  if (traced) {
    Fragments corners = {memory_new(count, sizeof *corners.pixels), count};
    program_use_variant(traced, compiled->program);
    command_capture(&draw->submission->range, corners.pixels, count);
    number = take_poll(corners, SYMPTOM_NONE, trace.watches.count).commonest;
  }
  if (number) *watch = trace.watches.items[number - 1];
  end_trace(compiled, traced, &trace);
  return number > 0;
}

void check_probe_close(void) { OBJECT_ASSIGN(scratch, NULL); }
