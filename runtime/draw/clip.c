#include "draw/clip.h"

#include "base/root.h"
#include "draw/shapes.h"
#include "render/pixels.h"
#include "render/shader.h"

static ARRAY(Texture *) masks;

static bool fits(const Texture *mask, const TextureSpec *spec) {
  return mask->spec.width == spec->width && mask->spec.height == spec->height &&
         mask->spec.samples == spec->samples;
}

// A few are kept, since targets of different sizes may each be clipped in every frame.
static Texture *unused_mask(const Texture *canvas, Error *error) {
  enum { MOST_KEPT = 8 };
  TextureSpec spec = {.width = canvas->spec.width,
                      .height = canvas->spec.height,
                      .format = FORMAT_R8,
                      .filter = FILTER_NEAREST,
                      .samples = canvas->spec.samples,
                      .is_mask = true,
                      .is_canvas = true};
  ARRAY_EACH (mask, masks)
    if ((*mask)->object.references == 1 && fits(*mask, &spec)) return *mask;
  for (size_t i = masks.count; masks.count >= MOST_KEPT && i-- > 0;) {
    if (masks.items[i]->object.references > 1) continue;
    object_drop(masks.items[i]);
    ARRAY_REMOVE(masks, i);
  }
  Texture *mask = texture_new(&spec, NULL, format_layout(spec.format), error);
  if (!mask) return NULL;
  mask->object.is_scratch = true;
  ARRAY_PUSH(masks, mask);
  return mask;
}

static void use_plain_paint(const float color[4]) {
  state_set_gradient(NULL);
  state_set_blend(BLEND_ALPHA);
  Pipeline *pipeline = &state_edit()->pass.pipeline;
  pipeline->depth_test = DEPTH_OFF;
  pipeline->stencil = (Stencil){0};
  memcpy(state.color, color, sizeof state.color);
}

bool clip_begin(ClipShape *shape, Error *error) {
  batch_flush();
  Texture *canvas = state.setup.pass.canvas;
  *shape = (ClipShape){unused_mask(canvas, error), state_depth()};
  if (!shape->mask || !state_push(error)) return false;
  shape->mask->density = canvas->density;
  shape->mask->object.content_hash = shape->mask->object.source_hash =
      0; // its last use is no part of this one
  target_clear(shape->mask, &(Clear){.color = (float[4]){0}});
  use_plain_paint((float[]){1, 1, 1, 1});
  Pass *pass = &state_edit()->pass;
  for (int i = pass_output_count(pass); i-- > 0;) OBJECT_ASSIGN(pass->canvases[i], i ? NULL : shape->mask);
  pass->layer = 0;
  pass->pipeline.kept_channels = 0;
  pass->pipeline.srgb = false;
  return state_push(error); // the stack holds the mask, whatever target the shape goes on to choose
}

bool clip_end(const ClipShape *shape, Error *error) {
  bool is_balanced = state_depth() > shape->depth + 1;
  while (state_depth() > shape->depth + 1) state_pop(error);
  if (!is_balanced || state.setup.pass.canvas != shape->mask)
    return error_set(error, "the function of gfx.clip has a gfx.pop with no gfx.push to match");
  state_pop(error);
  Pass *pass = &state_edit()->pass;
  OBJECT_ASSIGN(pass->clip, shape->mask);
  return true;
}

// It lies on the far plane, where cleared depth is.
static void cover_target(Blend blend, float alpha) {
  Pass *pass = &state_edit()->pass;
  pass->blend_mode = BLEND_CUSTOM;
  pass->pipeline.blend = blend;
  state.color[3] = alpha;
  BatchRoom room = batch_triangles(NULL, 3, 1);
  for (int i = 0; i < 3; i++) batch_vertex(&room, i == 1 ? 3 : -1, i == 2 ? 3 : -1, 1, 0, 0);
  batch_triangle(&room, 0, 1, 2);
}

// Taking the old colour out and adding the new one are two draws, so that the clip's edge stays smooth.
bool clip_clear(const float color[4], Error *error) {
  if (!state_push(error)) return false;
  use_plain_paint(color);
  state_set_view(&MATRIX_IDENTITY);
  state_set_projection(&MATRIX_IDENTITY);
  state.model = MATRIX_IDENTITY;
  Pass *pass = &state_edit()->pass;
  OBJECT_ASSIGN(pass->shader, NULL);
  pass->pipeline.viewport = texture_rect(pass->canvas);
  pass->pipeline.cull = CULL_OFF;
  pass->pipeline.depth_write = true;
  if (state_target()->storage.depth_buffer) pass->pipeline.depth_test = DEPTH_ALWAYS;
  cover_target((Blend){.dst = FACTOR_ONE_MINUS_SRC_ALPHA, .dst_alpha = FACTOR_ONE_MINUS_SRC_ALPHA}, 1);
  cover_target(
      (Blend){.src = FACTOR_SRC_ALPHA, .dst = FACTOR_ONE, .src_alpha = FACTOR_ONE, .dst_alpha = FACTOR_ONE},
      color[3]);
  return state_pop(error);
}

static void release(void) {
  ARRAY_EACH (mask, masks) object_drop(*mask);
  ARRAY_FREE(masks);
}
ROOT_STATE(masks, LIFETIME_RUN, release)
