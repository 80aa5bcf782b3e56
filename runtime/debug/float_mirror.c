#include "debug/float_mirror.h"

#include "base/root.h"
#include "debug/reissue.h"
#include "render/draw_alpha.h"
#include "render/observer.h"
#include "render/screen.h"

typedef struct {
  uint64_t canvas; // its number, since holding it would keep it alive for the sketch to count
  Texture *mirror;
} Pair;

static struct {
  ARRAY(Pair) pairs;
  unsigned long clamped_picture; // the screen's mirrors trade places, and only a finished frame counts there
} mirrors;

// A canvas that has changed size has lost its mirror.
Texture *float_mirror_of(const Texture *canvas) {
  ARRAY_EACH (pair, mirrors.pairs)
    if (pair->canvas == canvas->object.number && pair->mirror->spec.width == canvas->spec.width &&
        pair->mirror->spec.height == canvas->spec.height)
      return pair->mirror;
  return NULL;
}

static void match(Texture *mirror, Texture *canvas) {
  target_copy(canvas, texture_rect(canvas), mirror, 0, 0);
  target_match_depth(mirror, canvas);
}

// Only the GPU knows the alpha that comes from a sketch's shader, a texture or a mesh.
static bool may_cover(const Submission *submission, const Program *program) {
  const Pass *pass = submission->pass;
  return (pass->blend_mode == BLEND_ALPHA || pass->blend_mode == BLEND_PREMULTIPLIED) && !pass->shader &&
         !submission->texture && draw_has_opaque_tint(submission, program);
}

static void tell_discs(const IssuedDraw *draw, bool is_unblended) {
  const ProgramInput *flag = compiled_uniform(&draw->shader->compiled, "luster_is_unblended");
  if (flag) program_set(flag, (double[]){is_unblended}, 1);
}

static void apply(const IssuedDraw *draw, bool covers) {
  Pipeline pipeline = *draw->pipeline;
  if (covers) pipeline.blend = blend_factors(BLEND_NONE);
  pipeline_apply(&pipeline);
  tell_discs(draw, covers);
}

// The opaque shapes and the others take turns, in their order.
static void draw_in_runs(const IssuedDraw *draw) {
  const Submission *submission = draw->submission;
  const BatchColors *colors = &submission->batched;
  DrawRange run = submission->range;
  int corners = primitive_corners(run.primitive), end = run.first + run.count;
  for (; run.first < end; run.first += run.count) {
    bool covers = batch_colors_are_opaque(colors, run.first, corners);
    run.count = corners;
    while (run.first + run.count < end &&
           batch_colors_are_opaque(colors, run.first + run.count, corners) == covers)
      run.count += corners;
    apply(draw, covers);
    command_draw(&run);
  }
  tell_discs(draw, false);
}

// Blending would keep a NaN or an infinity under any cover, so what is known to be opaque is drawn without
// it.
static void draw_again(Texture *mirror, const IssuedDraw *draw) {
  const Submission *submission = draw->submission;
  bool covers = may_cover(submission, draw->shader->compiled.program);
  target_bind_for_drawing(mirror, pipeline_tests_fragments(draw->pipeline));
  if (covers && submission_is_shapes(submission)) {
    draw_in_runs(draw);
    return;
  }
  apply(draw, covers && batch_colors_are_opaque(&submission->batched, 0, submission->range.instances));
  command_draw(&submission->range);
}

// A draw that writes storage must not run twice, and a float canvas has no logic operations.
static void follow_draw(const IssuedDraw *draw) {
  const Pass *pass = draw->submission->pass;
  bool can_repeat = !pass->canvases[1] && !draw->shader->has_storage && !draw->pipeline->blend.logic;
  for (int i = pass_output_count(pass); i-- > 0;) {
    Texture *mirror = float_mirror_of(pass->canvases[i]);
    if (mirror && can_repeat) draw_again(mirror, draw);
    if (mirror && !can_repeat) match(mirror, pass->canvases[i]);
  }
}

static void follow_fill(Texture *canvas, const Clear *clear) {
  Texture *mirror = float_mirror_of(canvas);
  if (mirror) target_clear(mirror, clear);
}

static void follow_write(Texture *texture, Rect rect) {
  Texture *mirror = float_mirror_of(texture);
  if (mirror) target_copy(texture, rect, mirror, rect.x, rect.y);
}

static void follow_copy(Texture *from, Rect area, Texture *to, int x, int y) {
  Texture *source = float_mirror_of(from), *mirror = float_mirror_of(to);
  if (mirror) target_copy(source ? source : from, area, mirror, x, y);
}

static void follow_swap(Texture *a, Texture *b) {
  if (float_mirror_of(a) && float_mirror_of(b)) target_swap_colors(float_mirror_of(a), float_mirror_of(b));
}

Texture *float_mirror_unfiltered(const Texture *canvas) {
  const Texture *mirror = float_mirror_of(canvas == screen_picture() ? screen_canvas() : canvas);
  return mirror && mirror->read_copy && mirror->read_copy->version == frame_now()->serial ? mirror->read_copy
                                                                                          : NULL;
}

static void keep_unfiltered(const Shader *effect, Texture *filtered) {
  (void)effect;
  Texture *mirror = filtered ? float_mirror_of(filtered) : NULL;
  Texture *copy = mirror && !float_mirror_unfiltered(filtered) ? target_duplicate(mirror) : NULL;
  if (copy) copy->version = frame_now()->serial;
}

static const Observer OBSERVER = {.drew = follow_draw,
                                  .effect_began = keep_unfiltered,
                                  .filled = follow_fill,
                                  .wrote = follow_write,
                                  .copied = follow_copy,
                                  .swapped = follow_swap};

static void forget(const Texture *canvas) {
  for (size_t i = mirrors.pairs.count; i-- > 0;) {
    if (mirrors.pairs.items[i].canvas != canvas->object.number) continue;
    object_drop(mirrors.pairs.items[i].mirror);
    ARRAY_REMOVE(mirrors.pairs, i);
  }
}

// A mirror has one sample, since an average of several would be no value that a shader wrote.
static void add_mirror(Texture *canvas) {
  const TextureSpec *own = &canvas->spec;
  bool clamps = format_layout(own->format).type < CHANNEL_HALF;
  if (float_mirror_of(canvas) || !own->is_canvas || !clamps || own->srgb || own->shape != SHAPE_FLAT) return;
  forget(canvas);
  Texture *mirror = NULL;
  Error ignored;
  if (!reissue_fit_canvas(&mirror, own->width, own->height, true, &ignored)) return;
  match(mirror, canvas);
  ARRAY_PUSH(mirrors.pairs, (Pair){canvas->object.number, mirror});
  observer_subscribe(&OBSERVER, true);
}

// Each draw or clear gives the mirror another version.
static void note_clamped(const Texture *canvas) {
  Texture *mirror = float_mirror_of(canvas);
  if (canvas == screen_picture()) mirrors.clamped_picture = screen_picture_version();
  if (mirror) mirror->version = 0;
}

bool float_mirror_is_clamped(const Texture *canvas) {
  const Texture *mirror = float_mirror_of(canvas);
  if (!mirror) return canvas->spec.is_canvas && format_layout(canvas->spec.format).type == CHANNEL_UINT8;
  return canvas == screen_picture() ? mirrors.clamped_picture == screen_picture_version()
                                    : mirror->version == 0;
}

bool float_mirror_watch(Texture *canvas) {
  if (float_mirror_of(canvas)) return true;
  if (canvas == screen_picture()) {
    screen_keep_picture(); // which sets the picture apart from the canvas
    add_mirror(screen_canvas());
    canvas = screen_picture();
  }
  add_mirror(canvas);
  note_clamped(canvas);
  return !float_mirror_of(canvas);
}

void float_mirror_start_over(void) {
  for (Texture *canvas = NULL; mirrors.pairs.count && (canvas = objects_next(&TEXTURE_TYPE, canvas));) {
    if (float_mirror_of(canvas)) match(float_mirror_of(canvas), canvas);
    note_clamped(canvas);
  }
}

void float_mirror_freeze(void) { observer_subscribe(&OBSERVER, false); }

void float_mirror_thaw(bool has_new_picture) {
  observer_subscribe(&OBSERVER, mirrors.pairs.count > 0);
  if (has_new_picture) follow_copy(screen_canvas(), texture_rect(screen_canvas()), screen_picture(), 0, 0);
}

void float_mirror_drop_all(void) {
  ARRAY_EACH (pair, mirrors.pairs) object_drop(pair->mirror);
  ARRAY_FREE(mirrors.pairs);
  observer_subscribe(&OBSERVER, false);
}
ROOT_STATE(mirrors, LIFETIME_CONTEXT, float_mirror_drop_all)
