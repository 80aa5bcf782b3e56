#include "debug/probe.h"

#include "base/hash.h"
#include "base/root.h"
#include "base/text.h"
#include "debug/probe_values.h"
#include "debug/reissue.h"
#include "gpu/device.h"
#include "os/budget.h"
#include "render/screen.h"
#include "render/wide.h"

#include <math.h>

const char *const TOUCH_OUTCOME_NAMES[] = {"drawn", "edge", "discarded", "hidden", "unknown"};

// Past either of these the probe's time counts as the sketch's drawing, so that an endless loop still ends.
enum { MOST_FREE_DRAWS = 20000, MOST_FREE_DROPS = 256 };
// Each draw costs a wait for the GPU, so later shapes are batched as usual.
enum { MOST_UNBATCHED = 4096 };

static struct {
  const ProbeRequest *request;
  ProbeReport report;
  Map sources;  // from a shader's key to its place among the report's
  Map names;    // of the draws so far, each with 1 if it came before probe_start_earlier
  size_t later; // the touches that came before that
  bool is_earlier;
  size_t examined;
  unsigned serial; // of the frame that was seen last

  ARRAY(ProbeShader *) kept; // from the last report, so that they need not be compiled again
  Texture *canvas, *grid;
} probe;

bool touch_strays(const Touch *touch) {
  bool strays = false;
  for (int i = 0; touch->lines.count && touch->outcome != TOUCH_DISCARDED && i < 4; i++) {
    float real = touch->output[i], replayed = touch->replayed[i];
    strays |= isnan(real) != isnan(replayed) || fabsf(real - replayed) > fmaxf(fabsf(real), 1) / 255;
  }
  return strays;
}

static ProbeShader *shader_of(const ProbedSource *source) { return (ProbeShader *)source; }

static ProbeShader *find_shader(const Shader *original) {
  uint64_t key = probe_shader_key(&original->compiled);
  int known = map_get(&probe.sources, key);
  if (known >= 0) return shader_of(probe.report.sources.items[known]);
  ProbeShader *shader = NULL;
  ARRAY_EACH (kept, probe.kept)
    if ((*kept)->key == key) shader = *kept;
  if (shader)
    shader->shares++;
  else
    shader = probe_shader_new(&original->compiled, original->has_storage);
  *map_slot(&probe.sources, key) = (int)probe.report.sources.count;
  ARRAY_PUSH(probe.report.sources, &shader->source);
  return shader;
}

// The caller frees it.
static char *name_draw(const IssuedDraw *draw, const ProbeShader *shader) {
  const Pass *pass = draw->submission->pass;
  const char *what = shader->source.name;
  if (!shader->source.main) {
    const Texture *texture = draw->submission->texture;
    what = !submission_is_shapes(draw->submission) ? "mesh"
           : !texture                              ? "shapes"
           : texture->spec.is_mask                 ? "text"
                                                   : "image";
  }
  Text name = {0};
  text_addf(&name, "%s on %s", what, pass->canvas->name ? pass->canvas->name : "the screen");
  if (pass->canvas->spec.shape != SHAPE_FLAT) text_addf(&name, ", layer %d", pass->layer);
  return name.chars;
}

// The draw's own depth decides among its fragments. What was there before is left to passes_tests.
static Pipeline nearest_wins(const Pipeline *real) {
  Pipeline pipeline = reissue_pipeline(real);
  if (real->depth_test >= DEPTH_LESS && real->depth_test <= DEPTH_LEQUAL) {
    pipeline.depth_test = real->depth_test == DEPTH_EQUAL ? DEPTH_LEQUAL : real->depth_test;
    pipeline.depth_write = true;
  }
  return pipeline;
}

// Tries the draw on its real target, and writes nothing.
static bool passes_tests(const IssuedDraw *draw, Rect pixel, bool tests) {
  Pipeline pipeline = tests ? *draw->pipeline : reissue_pipeline(draw->pipeline);
  pipeline.has_scissor = true;
  pipeline.scissor = pixel;
  pipeline.kept_channels = ALL_CHANNELS;
  pipeline.depth_write = false;
  pipeline.stencil.kept_bits = UINT8_MAX;
  unsigned query = command_begin_query();
  wide_draw(&draw->submission->range, &draw->shader->compiled, &pipeline);
  return command_end_query(query);
}

// A shader that counts its rows from the top must be given a canvas of the same height.
static bool fit_canvas(Texture **canvas, const IssuedDraw *draw, bool exactly) {
  const TextureSpec *spec = &draw->submission->pass->canvas->spec;
  Error ignored;
  exactly |= strstr(draw->shader->compiled.listings[GLSL_FRAGMENT]->text, "origin_upper_left") != NULL;
  return reissue_fit_canvas(canvas, spec->width, spec->height, exactly, &ignored);
}

// The real depth and stencil pick the fragment. One sample of them may not suit the centre, though.
static bool read_output(ProbedDraw *probed, bool is_drawn, float output[4]) {
  const Pipeline *real = probed->draw->pipeline;
  const Compiled *original = &probed->draw->shader->compiled;
  ProbedDraw tested = *probed;
  tested.copies_tests = true;
  tested.pipeline.depth_test = real->depth_test;
  tested.pipeline.depth_write = real->depth_write;
  tested.pipeline.stencil = real->stencil;
  if (!is_drawn || !pipeline_tests_fragments(real) || !probe_read_pixel(&tested, original, output))
    return probe_read_pixel(probed, original, output);
  *probed = tested;
  return true;
}

static bool find_discard(ProbedDraw *probed, Touch *touch) {
  touch->outcome = TOUCH_DISCARDED;
  probed->ignores_discard = true;
  return probe_reaches_pixel(probed);
}

// This sees only the pixel's centre.
static bool find_outcome_by_reading(ProbedDraw *probed, Touch *touch) {
  if (!fit_canvas(&probe.canvas, probed->draw, false)) return true;
  probed->canvas = probe.canvas;
  if (!read_output(probed, true, touch->output))
    return probed->shader->replayer.discards && !probed->shader->source.refusal &&
           find_discard(probed, touch);
  touch->outcome =
      probed->copies_tests || !pipeline_tests_fragments(probed->draw->pipeline) ? TOUCH_DRAWN : TOUCH_HIDDEN;
  return true;
}

// False if the draw does not reach the pixel.
static bool find_outcome(ProbedDraw *probed, Touch *touch) {
  const IssuedDraw *draw = probed->draw;
  Rect pixel = probed->pipeline.scissor;
  touch->outcome = TOUCH_UNKNOWN;
  if (probed->shader->writes_storage) return true;
  if (!gpu_supports(FEATURE_QUERIES)) return find_outcome_by_reading(probed, touch);
  bool is_drawn = passes_tests(draw, pixel, true);
  bool is_hidden = !is_drawn && pipeline_tests_fragments(draw->pipeline) && passes_tests(draw, pixel, false);
  bool may_be_discarded = probed->shader->replayer.discards && !probed->shader->source.refusal;
  if (!is_drawn && !is_hidden && !may_be_discarded) return false;
  if (!fit_canvas(&probe.canvas, draw, false)) return true;
  probed->canvas = probe.canvas;
  if (is_drawn || is_hidden) {
    bool has_centre = read_output(probed, is_drawn, touch->output);
    touch->outcome = !has_centre ? TOUCH_EDGE : is_drawn ? TOUCH_DRAWN : TOUCH_HIDDEN;
    return has_centre || is_drawn;
  }
  return find_discard(probed, touch);
}

static void read_wanted_lines(const ProbedDraw *probed, Touch *touch) {
  const GlslWatches *watches = &touch->source->watches;
  for (size_t first = 0, end = 0; first < watches->count; first = end) {
    GlslPlace place = watches->items[first].place;
    while (end < watches->count && watches->items[end].place.file == place.file &&
           watches->items[end].place.line == place.line)
      end++;
    if (probe.request->wants_line(probe.request->context, touch, place))
      ARRAY_PUSH(touch->lines, (ProbeLine){watches->items + first, .watch_count = (int)(end - first)});
  }
  touch->refusal = touch->source->refusal;
  if (touch->outcome == TOUCH_EDGE) touch->refusal = "it covers a part of this pixel, but not the centre";
  if (touch->outcome == TOUCH_UNKNOWN && !touch->refusal) touch->refusal = "the GPU has no memory for it";
  if (touch->lines.count && !touch->refusal) touch->refusal = probe_read_values(probed, touch);
  if (touch->refusal) ARRAY_FREE(touch->lines);
}

static void free_touch(Touch *touch) {
  free(touch->name);
  ARRAY_EACH (line, touch->lines) ARRAY_FREE(line->values);
  ARRAY_FREE(touch->lines);
}

// The touches of the later part of the frame stay at the end.
static void add_touch(Touch touch) {
  ProbeReport *report = &probe.report;
  ARRAY_PUSH(report->touches, touch);
  Touch *place = &ARRAY_LAST(report->touches) - probe.later;
  memmove(place + 1, place, probe.later * sizeof touch);
  *place = touch;
  if (report->touches.count <= PROBE_MAX_TOUCHES) return;
  free_touch(report->touches.items);
  ARRAY_REMOVE(report->touches, 0);
  report->dropped++;
}

static bool contains(Rect outer, Rect pixel) {
  return pixel.x >= outer.x && pixel.x - outer.x < outer.width && pixel.y >= outer.y &&
         pixel.y - outer.y < outer.height;
}

// Returns how many earlier touches have its name, or -1 if it does not reach the pixel.
static int examine_pixel(const IssuedDraw *draw, ProbeShader *shader, const char *name) {
  const TextureSpec *target = &draw->submission->pass->canvas->spec;
  int x = (int)(probe.request->across * target->width), y = (int)(probe.request->down * target->height);
  Touch touch = {.source = shader->source.main ? &shader->source : NULL,
                 .is_users = draw->shader->compiled.own_fragment};
  ProbedDraw probed = {draw, shader, nearest_wins(draw->pipeline), .grid = &probe.grid};
  probed.pipeline.has_scissor = true;
  probed.pipeline.scissor = (Rect){x, target->height - 1 - y, 1, 1};
  if (draw->pipeline->has_scissor && !contains(draw->pipeline->scissor, probed.pipeline.scissor)) return -1;
  if (!find_outcome(&probed, &touch)) return -1;
  touch.name = string_copy(name);
  ARRAY_EACH (earlier, probe.report.touches)
    if (strcmp(earlier->name, name) == 0) touch.namesakes = earlier->namesakes + 1;
  if (touch.source) read_wanted_lines(&probed, &touch);
  add_touch(touch);
  return touch.namesakes;
}

// Its number, or 0.
static size_t find_watch(const GlslWatches *watches, const GlslWatch *wanted) {
  const GlslWatch *nearest = NULL;
  ARRAY_EACH (watch, *watches) {
    if (watch->kind != wanted->kind || watch->column > 0 || strcmp(watch->name, wanted->name) != 0 ||
        strcmp(watch->place.file, wanted->place.file) != 0)
      continue;
    int away = abs(watch->place.line - wanted->place.line);
    if (!nearest || away < abs(nearest->place.line - wanted->place.line) ||
        (away == 0 && watch->namesakes == wanted->namesakes))
      nearest = watch;
  }
  return nearest ? (size_t)(nearest - watches->items) + 1 : 0;
}

static void draw_view(const IssuedDraw *draw, ProbeShader *shader, const ProbeViewRequest *request) {
  double number = (double)find_watch(&shader->source.watches, &request->watch);
  const Compiled *program =
      number > 0 && !shader->source.refusal ? probe_shader_use(shader, PROBE_VIEW, draw) : NULL;
  const Texture *before = probe.report.view;
  if (!program || !fit_canvas(&probe.report.view, draw, true)) return;
  Texture *view = probe.report.view;
  probe.report.viewed = shader->source.watches.items + (size_t)number - 1;
  Pipeline pipeline = nearest_wins(draw->pipeline);
  if (view != before) reissue_clear(view, texture_rect(view));
  probe_shader_set(program, GLSL_QUERY_UNIFORM, (double[]){number, number, request->turn, REPLAY_VALUE}, 1);
  pipeline.stencil = draw->pipeline->stencil;
  target_bind_for_drawing(view, pipeline_tests_fragments(&pipeline));
  if (pipeline.stencil.test != DEPTH_OFF)
    target_copy_tests(draw->submission->pass->canvas, view, texture_rect(view), false);
  wide_draw(&draw->submission->range, program, &pipeline);
}

// The later part of the frame is a redraw, which the earlier one would repeat.
static bool is_new(const char *name) {
  uint64_t key = hash_string(0, name) | 1;
  if (!probe.is_earlier) *map_slot(&probe.names, key) = 1;
  return !probe.is_earlier || map_get(&probe.names, key) < 0;
}

// A save that fails its first frame is undone, and the frame is drawn again.
static void forget_failed_attempt(void) {
  ProbeReport *report = &probe.report;
  if (frame_now()->serial <= probe.serial) return;
  probe.serial = frame_now()->serial;
  while (report->touches.count > probe.later) {
    free_touch(report->touches.items);
    ARRAY_REMOVE(report->touches, 0);
  }
  if (!probe.later) report->dropped = 0;
}

// A canvas with no name is one of Luster's own working copies.
static void examine_draw(const IssuedDraw *draw) {
  const Texture *canvas = draw->submission->pass->canvas;
  if ((!canvas->name && canvas != screen_canvas()) || pass_info.is_aside) return;
  forget_failed_attempt();
  bool is_free = probe.examined++ < MOST_FREE_DRAWS && probe.report.dropped < MOST_FREE_DROPS;
  if (is_free) budget_pause(PAUSE_LOAD, 0);
  ProbeShader *shader = find_shader(draw->shader);
  char *name = name_draw(draw, shader);
  const ProbeViewRequest *view = probe.request->view;
  if (is_new(name)) {
    int namesakes = examine_pixel(draw, shader, name);
    if (view && namesakes <= view->namesakes && strcmp(view->touch_name, name) == 0)
      draw_view(draw, shader, view);
  }
  free(name);
  if (is_free) budget_resume(PAUSE_LOAD, true);
}

static bool wants_alone(void) { return probe.examined < MOST_UNBATCHED; }

static const Observer OBSERVER = {.drawing = examine_draw, .wants_alone = wants_alone};

void probe_begin(const ProbeRequest *request) {
  probe.request = request;
  observer_subscribe(&OBSERVER, true);
}

void probe_hold(bool held) { observer_subscribe(&OBSERVER, !held); }

void probe_start_earlier(void) {
  probe.is_earlier = true;
  probe.examined = 0;
  probe.later = probe.report.touches.count;
}

static void forget_kept(void) {
  ARRAY_EACH (shader, probe.kept) probe_shader_let_go(*shader);
  ARRAY_FREE(probe.kept);
}

ProbeReport probe_end(void) {
  observer_subscribe(&OBSERVER, false);
  ProbeReport report = probe.report;
  forget_kept();
  ARRAY_EACH (source, report.sources) {
    shader_of(*source)->shares++;
    ARRAY_PUSH(probe.kept, shader_of(*source));
  }
  map_free(&probe.sources);
  map_free(&probe.names);
  probe.report = (ProbeReport){0};
  probe.later = probe.examined = 0;
  probe.is_earlier = false;
  probe.serial = 0;
  return report;
}

void probe_report_free(ProbeReport *report) {
  ARRAY_EACH (touch, report->touches) free_touch(touch);
  ARRAY_FREE(report->touches);
  ARRAY_EACH (source, report->sources) probe_shader_let_go(shader_of(*source));
  ARRAY_FREE(report->sources);
  object_drop(report->view);
  *report = (ProbeReport){0};
}

void probe_rest(void) {
  forget_kept();
  OBJECT_ASSIGN(probe.canvas, NULL);
  OBJECT_ASSIGN(probe.grid, NULL);
}
ROOT_STATE(probe, LIFETIME_CONTEXT, probe_rest)
