#include "export/motion_blur.h"

#include "assets/shader_build.h"
#include "draw/effect.h"
#include "playback/playback.h"
#include "render/pixels.h"
#include "render/screen.h"

static const double DEFAULT_SHUTTER = 0.5;

// It is no part of what the sketch can change, so a restore leaves it alone.
static bool fit(Texture **canvas, const Texture *picture, Format format, Error *error) {
  if (*canvas && (*canvas)->spec.width == picture->spec.width &&
      (*canvas)->spec.height == picture->spec.height)
    return true;
  TextureSpec spec = {
      .width = picture->spec.width, .height = picture->spec.height, .format = format, .is_canvas = true};
  object_drop(*canvas);
  *canvas = texture_new(&spec, NULL, format_layout(format), error);
  if (*canvas) (*canvas)->object.is_scratch = true;
  return *canvas != NULL;
}

static bool run_pass(MotionBlur *blur, Texture *source, Texture *target, double weight, Error *error) {
  if (!blur->shader) blur->shader = shader_build_embedded("shaders/builtin/motion_blur.frag", error);
  if (!blur->shader || !state_push(error)) return false;
  blur->shader->object.is_scratch = true;
  UniformSet values = {0};
  int conversion = screen_spec()->is_hdr ? 0 : target == blur->sum ? 1 : -1;
  uniforms_put_numbers(&values, "u_weight", 0, &weight, 1);
  uniforms_put_numbers(&values, "u_conversion", 0, (double[]){conversion}, 1);
  uniforms_put_numbers(&values, "u_keeps", 0, (double[]){target == blur->sum && blur->moments > 0}, 1);
  state_set_canvas(target);
  state_set_blend(BLEND_NONE);
  bool done =
      effect_run(blur->shader,
                 &(EffectUse){&values, .images = (Texture *[]){source, blur->sum}, .image_count = 2}, error);
  state_pop(error);
  uniforms_free(&values);
  return done;
}

// If the picture changes size, the moments so far are dropped.
static bool add_moment(MotionBlur *blur, Texture *picture, Error *error) {
  if (blur->sum &&
      (blur->sum->spec.width != picture->spec.width || blur->sum->spec.height != picture->spec.height))
    blur->moments = 0;
  if (!fit(&blur->sum, picture, FORMAT_RGBA32F, error) || !run_pass(blur, picture, blur->sum, 1, error))
    return false;
  blur->has_additive_color = picture->has_additive_color || (blur->moments > 0 && blur->has_additive_color);
  blur->moments++;
  return true;
}

bool motion_blur_gather(MotionBlur *blur, Error *error) {
  const Options *options = app.options;
  if (options->motion_blur == 1 || app_fault(0)) return true;
  double shutter = options->shutter > 0 ? options->shutter : DEFAULT_SHUTTER;
  Checkpoint *before = checkpoint_take();
  bool good = true;
  for (int i = 1; good && !blur->has_failed && i < options->motion_blur && !app_should_quit(); i++) {
    blur->has_failed = !playback_step_aside(shutter * i / options->motion_blur);
    good = blur->has_failed || add_moment(blur, screen_picture(), error);
    if (!blur->has_failed) checkpoint_restore(before);
  }
  checkpoint_free(before);
  return good;
}

// In 8 bits, a faint premultiplied streak would lose its colour.
Texture *motion_blur_finish(MotionBlur *blur, Texture *picture, Error *error) {
  if (app.options->motion_blur == 1) return picture;
  Format format = screen_spec()->is_hdr        ? FORMAT_RGBA16F
                  : screen_spec()->transparent ? FORMAT_RGBA16
                                               : FORMAT_RGBA8;
  if (!add_moment(blur, picture, error) || !fit(&blur->result, picture, format, error) ||
      !run_pass(blur, blur->sum, blur->result, 1.0 / blur->moments, error))
    return NULL;
  blur->result->has_additive_color = blur->has_additive_color;
  blur->moments = 0;
  return blur->result;
}

void motion_blur_close(MotionBlur *blur) {
  object_drop(blur->shader);
  object_drop(blur->sum);
  object_drop(blur->result);
}
