#include "render/feedback.h"

#include "base/text.h"
#include "dialects/size_expression.h"
#include "gpu/target.h"
#include "render/builtins.h"
#include "render/pixels.h"
#include "render/resize.h"

#include <math.h>

enum { KEPT_WHILE_IDLE = 8, IDLE_DRAWINGS = 3 };

void feedback_free(Feedback *feedback) {
  ARRAY_EACH (target, feedback->targets) {
    free(target->name);
    object_drop(target->front);
    object_drop(target->back);
    object_drop(target->first);
  }
  ARRAY_FREE(feedback->targets);
}

void feedbacks_free(Feedbacks *feedbacks) {
  ARRAY_EACH (feedback, *feedbacks) feedback_free(feedback);
  ARRAY_FREE(*feedbacks);
}

Feedbacks feedbacks_save(const Feedbacks *feedbacks) {
  Feedbacks saved = {0};
  ARRAY_EACH (feedback, *feedbacks) {
    Feedback copy = *feedback;
    memset(&copy.targets, 0, sizeof copy.targets);
    ARRAY_EACH (target, feedback->targets) {
      ARRAY_PUSH(copy.targets, *target);
      ARRAY_LAST(copy.targets).name = string_copy(target->name);
      if (!target->back_shows) ARRAY_LAST(copy.targets).back = NULL;
    }
    ARRAY_PUSH(saved, copy);
  }
  return saved;
}

void feedbacks_restore(Feedbacks *feedbacks, const Feedbacks *saved) {
  feedbacks_free(feedbacks);
  *feedbacks = feedbacks_save(saved);
  ARRAY_EACH (feedback, *feedbacks)
    ARRAY_EACH (target, feedback->targets) {
      object_retain(target->front);
      object_retain(target->back);
      object_retain(target->first);
    }
}

void feedbacks_discard(Feedbacks *saved) {
  ARRAY_EACH (feedback, *saved) {
    ARRAY_EACH (target, feedback->targets) free(target->name);
    ARRAY_FREE(feedback->targets);
  }
  ARRAY_FREE(*saved);
}

// A few may rest for any time, as when an effect is switched off; canvases that come and go must not pile up.
static void forget_idle(Feedbacks *feedbacks) {
  for (size_t i = 0; feedbacks->count > KEPT_WHILE_IDLE && i < feedbacks->count; i++) {
    if (frame_now()->drawing - feedbacks->items[i].drawing <= IDLE_DRAWINGS) continue;
    feedback_free(&feedbacks->items[i]);
    ARRAY_REMOVE(*feedbacks, i);
  }
}

Feedback *feedback_for_use(Feedbacks *feedbacks, const Texture *canvas) {
  ARRAY_EACH (feedback, *feedbacks) {
    if (feedback->canvas != canvas->object.number || feedback->drawing == frame_now()->drawing) continue;
    feedback->drawing = frame_now()->drawing;
    return feedback;
  }
  forget_idle(feedbacks);
  ARRAY_PUSH(*feedbacks, (Feedback){.canvas = canvas->object.number, .drawing = frame_now()->drawing});
  return &ARRAY_LAST(*feedbacks);
}

typedef struct {
  const Texture *output;
  SizeVariable variable;
  void *context;
} Sizing;

static bool size_variable(void *context, const char *name, double *value) {
  const Sizing *sizing = context;
  if (strcmp(name, "WIDTH") == 0)
    *value = sizing->output->spec.width;
  else if (strcmp(name, "HEIGHT") == 0)
    *value = sizing->output->spec.height;
  else if (strcmp(name, "u_density") == 0)
    *value = sizing->output->density;
  else
    return sizing->variable(sizing->context, name, value);
  return true;
}

static bool read_side(const char *expression, Sizing *sizing, int *side, Error *error) {
  double value = *side;
  if (expression && !size_expression_evaluate(expression, size_variable, sizing, &value, error)) return false;
  *side = (int)fmin(fmax(value, 1), INT32_MAX);
  return true;
}

static bool fit_target(FeedbackTarget *target, const EffectTarget *wanted, Sizing *sizing, Error *error) {
  static const Format FORMATS[] = {
      [PRECISION_BYTE] = FORMAT_RGBA8, [PRECISION_HALF] = FORMAT_RGBA16F, [PRECISION_FLOAT] = FORMAT_RGBA32F};
  TextureSpec spec = {.width = sizing->output->spec.width,
                      .height = sizing->output->spec.height,
                      .format = FORMATS[wanted->precision],
                      .shape = wanted->is_cube ? SHAPE_CUBE : SHAPE_FLAT,
                      .is_canvas = true};
  if (!read_side(wanted->width, sizing, &spec.width, error) ||
      !read_side(wanted->height, sizing, &spec.height, error))
    return false;
  if (wanted->is_cube) spec.height = spec.width;
  Texture *old = target->front;
  if (old && old->spec.width == spec.width && old->spec.height == spec.height &&
      old->spec.format == spec.format && old->spec.shape == spec.shape)
    return true;
  Texture *fresh = texture_new(&spec, NULL, format_layout(spec.format), error);
  if (!fresh) return false;
  if (old && old->spec.shape == SHAPE_FLAT && !wanted->is_cube)
    resize_carry_over(old, fresh, CORNER_BOTTOM_LEFT);
  object_drop(old);
  target->front = fresh;
  OBJECT_ASSIGN(target->back, NULL);
  return true;
}

static FeedbackTarget take_by_name(Feedback *feedback, const char *name) {
  for (size_t i = 0; i < feedback->targets.count; i++) {
    FeedbackTarget found = feedback->targets.items[i];
    if (strcmp(found.name, name) != 0) continue;
    ARRAY_REMOVE(feedback->targets, i);
    return found;
  }
  return (FeedbackTarget){.name = string_copy(name)};
}

bool feedback_prepare(Feedback *feedback, const EffectSpec *spec, const Texture *output,
                      SizeVariable variable, void *context, Error *error) {
  Feedback former = *feedback;
  memset(&feedback->targets, 0, sizeof feedback->targets);
  ARRAY_EACH (wanted, spec->targets) ARRAY_PUSH(feedback->targets, take_by_name(&former, wanted->name));
  feedback_free(&former);
  Sizing sizing = {output, variable, context};
  for (size_t i = 0; i < spec->targets.count; i++)
    if (!fit_target(&feedback->targets.items[i], &spec->targets.items[i], &sizing, error)) return false;
  return true;
}

bool feedback_flip(FeedbackTarget *target, bool leaves_gaps, Error *error) {
  Texture *front = target->front, *back = target->back;
  if (!back) back = texture_new(&front->spec, NULL, format_layout(front->spec.format), error);
  if (!back) return false;
  object_preserve(front);
  object_preserve(back);
  target->front = back;
  target->back = front;
  back->name = front->name;
  back->uncropped = front->uncropped;
  front->name = NULL;
  front->uncropped = NULL;
  back->object.is_scratch = false;
  front->object.is_scratch = !leaves_gaps;
  target->back_shows = leaves_gaps;
  return true;
}

static void keep_as_first(FeedbackTarget *target, Texture *picture) {
  TextureSpec spec = picture->spec;
  spec.is_uncharged = true;
  Error ignored;
  object_drop(target->first);
  target->first =
      spec.shape == SHAPE_FLAT ? texture_new(&spec, NULL, format_layout(spec.format), &ignored) : NULL;
  if (!target->first) return;
  target->first->object.is_scratch = false;
  target_copy(picture, texture_rect(picture), target->first, 0, 0);
}

void feedback_keep_first(FeedbackTarget *target) { keep_as_first(target, target->front); }

typedef struct {
  float channels[4];
} Texel;

// By their bits, so that a NaN equals itself.
static bool have_same_bits(const void *a, const void *b, size_t texels) {
  return memcmp(a, b, texels * sizeof(Texel)) == 0;
}

static const PixelLayout TEXELS = {4, CHANNEL_FLOAT};

// The caller frees them. With no texture they are zeros, as a new target is.
static Texel *read_texels(Texture *texture, Rect rect) {
  Texel *texels = memory_new((size_t)rect.width * (size_t)rect.height, sizeof *texels);
  if (texture) texture_read(texture, rect, texels, TEXELS);
  return texels;
}

void feedback_follow_first(FeedbackTarget *target, Texture *edited, bool by_texel) {
  if (edited->spec.shape != SHAPE_FLAT) return;
  Rect rect = texture_rect(edited);
  if (target->first && target->first->spec.width < rect.width) rect.width = target->first->spec.width;
  if (target->first && target->first->spec.height < rect.height) rect.height = target->first->spec.height;
  size_t count = (size_t)rect.width * (size_t)rect.height;
  Texel *old = read_texels(target->first, rect), *fresh = read_texels(edited, rect);
  if (!have_same_bits(old, fresh, count)) {
    Texel *present = read_texels(target->front, rect);
    if (have_same_bits(old, present, count)) {
      pixels_copy(edited, texture_rect(edited), target->front, 0, 0);
    } else if (by_texel) {
      for (size_t i = 0; i < count; i++)
        if (have_same_bits(&present[i], &old[i], 1)) present[i] = fresh[i];
      texture_write(target->front, rect, present, TEXELS);
    }
    free(present);
    keep_as_first(target, edited);
  }
  free(old);
  free(fresh);
}
