#include "draw/resample.h"

#include "assets/shader_build.h"
#include "draw/effect.h"
#include "render/pixels.h"
#include "render/screen.h"

static bool has_size(const Texture *texture, int width, int height) {
  return texture && texture->spec.width == width && texture->spec.height == height;
}

// In 8 bits, a faint premultiplied edge would lose its colour.
static Format format_for(const Texture *picture) {
  bool needs_more = picture->spec.format == FORMAT_RGBA8 && screen_spec()->transparent;
  return needs_more ? FORMAT_RGBA16 : picture->spec.format;
}

static bool prepare_result(Resampler *resampler, const Texture *picture, int width, int height,
                           Error *error) {
  if (!has_size(resampler->result, width, height)) {
    TextureSpec spec = {.width = width, .height = height, .format = format_for(picture), .is_canvas = true};
    object_drop(resampler->result);
    resampler->result = texture_new(&spec, NULL, format_layout(spec.format), error);
    if (resampler->result) resampler->result->object.is_scratch = true;
  }
  return resampler->result != NULL;
}

Texture *resampler_fit(Resampler *resampler, Texture *picture, int width, int height, Error *error) {
  if (has_size(picture, width, height)) return picture;
  if (!resampler->shader) resampler->shader = shader_build_embedded("shaders/builtin/resample.frag", error);
  if (!resampler->shader || !prepare_result(resampler, picture, width, height, error) || !state_push(error))
    return NULL;
  state_set_canvas(resampler->result);
  state_set_blend(BLEND_NONE);
  bool done = effect_run(resampler->shader, &(EffectUse){.images = &picture, .image_count = 1}, error);
  state_pop(error);
  resampler->result->has_additive_color = picture->has_additive_color;
  return done ? resampler->result : NULL;
}

Texture *resampler_crop(Resampler *resampler, Texture *picture, int width, int height, Error *error) {
  if (has_size(picture, width, height)) return picture;
  if (!prepare_result(resampler, picture, width, height, error)) return NULL;
  pixels_copy(picture, texture_rect(picture), resampler->result, 0, 0);
  resampler->result->has_additive_color = picture->has_additive_color;
  return resampler->result;
}

void resampler_close(Resampler *resampler) {
  OBJECT_ASSIGN(resampler->shader, NULL);
  OBJECT_ASSIGN(resampler->result, NULL);
}
