#include "debug/float_mirror.h"

#include "gpu/target.h"
#include "render/builtins.h"
#include "render/draw_alpha.h"
#include "render/screen.h"

#include <string.h>

// The screen's mirrors trade places, and only a finished frame counts there.
static unsigned long clamped_picture;

// Each draw or clear gives a canvas another version.
static void note_clamped(const Texture *canvas) {
  if (canvas == screen_picture()) clamped_picture = screen_picture_version();
  if (canvas->mirror) canvas->mirror->version = 0;
}

bool float_mirror_is_clamped(const Texture *canvas) {
  if (!canvas->mirror)
    return canvas->spec.is_canvas && format_layout(canvas->spec.format).type == CHANNEL_UINT8;
  return canvas == screen_picture() ? clamped_picture == screen_picture_version()
                                    : canvas->mirror->version == 0;
}

bool float_mirror_watch(Texture *canvas) {
  if (canvas->mirror) return true;
  if (canvas == screen_picture()) {
    screen_keep_picture(); // which sets the picture apart from the canvas
    target_add_mirror(screen_canvas());
    canvas = screen_picture();
  }
  target_add_mirror(canvas);
  note_clamped(canvas);
  return !canvas->mirror;
}

void float_mirror_drop_all(void) {
  for (Texture *texture = NULL; (texture = objects_next(&TEXTURE_TYPE, texture));)
    OBJECT_ASSIGN(texture->mirror, NULL);
}

void float_mirror_start_over(void) {
  for (Texture *texture = NULL; (texture = objects_next(&TEXTURE_TYPE, texture));) {
    if (texture->mirror) target_match_mirror(texture);
    note_clamped(texture);
  }
}

// Only the GPU knows the alpha that comes from a sketch's shader, a texture or a mesh.
static bool may_cover(const Submission *submission, const Program *program) {
  const Pass *pass = submission->pass;
  return (pass->blend_mode == BLEND_ALPHA || pass->blend_mode == BLEND_PREMULTIPLIED) && !pass->shader &&
         !submission->texture && draw_has_opaque_tint(submission, program);
}

static void apply(Pipeline pipeline, bool covers) {
  if (covers) pipeline.blend = blend_factors(BLEND_NONE);
  pipeline_apply(&pipeline);
}

// The opaque shapes and the others take turns, in their order.
static void draw_in_runs(const Submission *submission, const Pipeline *pipeline) {
  const BatchColors *colors = &submission->batched;
  DrawRange run = submission->range;
  int corners = primitive_corners(run.primitive), end = run.first + run.count;
  for (; run.first < end; run.first += run.count) {
    bool covers = batch_colors_are_opaque(colors, run.first, corners);
    run.count = corners;
    while (run.first + run.count < end &&
           batch_colors_are_opaque(colors, run.first + run.count, corners) == covers)
      run.count += corners;
    apply(*pipeline, covers);
    (run.first == submission->range.first ? command_draw : command_draw_again)(&run);
  }
}

void float_mirror_draw(const Submission *submission, const Program *program, const Pipeline *pipeline) {
  bool covers = may_cover(submission, program);
  target_bind_for_drawing(submission->pass->canvas->mirror, pipeline->depth_test != DEPTH_OFF);
  if (covers && submission_is_shapes(submission)) {
    draw_in_runs(submission, pipeline);
    return;
  }
  apply(*pipeline, covers && batch_colors_are_opaque(&submission->batched, 0, submission->range.instances));
  command_draw(&submission->range);
}

void float_mirror_keep_unfiltered(Texture *canvas) {
  if (!canvas->mirror || float_mirror_unfiltered(canvas)) return;
  Texture *copy = target_duplicate(canvas->mirror);
  if (copy) copy->version = frame_now()->drawing;
}

Texture *float_mirror_unfiltered(const Texture *canvas) {
  if (canvas == screen_picture()) canvas = screen_canvas();
  Texture *copy = canvas->mirror ? canvas->mirror->was : NULL;
  return copy && copy->version == frame_now()->drawing ? copy : NULL;
}
