#include "render/history.h"

#include "base/text.h"
#include "dialects/size_expression.h"
#include "gpu/target.h"
#include "render/builtins.h"
#include "render/pixels.h"
#include "render/resize.h"

#include <math.h>

enum { KEPT_WHILE_IDLE = 8, IDLE_DRAWINGS = 3 };

void history_free(History *history) {
  ARRAY_EACH (target, history->targets) {
    free(target->name);
    object_drop(target->front);
    object_drop(target->back);
    object_drop(target->first);
  }
  ARRAY_FREE(history->targets);
}

void histories_free(Histories *histories) {
  ARRAY_EACH (history, *histories) history_free(history);
  ARRAY_FREE(*histories);
}

Histories histories_save(const Histories *histories) {
  Histories saved = {0};
  ARRAY_EACH (history, *histories) {
    History copy = *history;
    memset(&copy.targets, 0, sizeof copy.targets);
    ARRAY_EACH (target, history->targets) {
      ARRAY_PUSH(copy.targets, *target);
      ARRAY_LAST(copy.targets).name = string_copy(target->name);
      if (target->back && target->back->object.is_scratch) ARRAY_LAST(copy.targets).back = NULL;
    }
    ARRAY_PUSH(saved, copy);
  }
  return saved;
}

void histories_restore(Histories *histories, const Histories *saved) {
  histories_free(histories);
  *histories = histories_save(saved);
  ARRAY_EACH (history, *histories)
    ARRAY_EACH (target, history->targets) {
      object_retain(target->front);
      object_retain(target->back);
      object_retain(target->first);
    }
}

void histories_discard(Histories *saved) {
  ARRAY_EACH (history, *saved) {
    ARRAY_EACH (target, history->targets) free(target->name);
    ARRAY_FREE(history->targets);
  }
  ARRAY_FREE(*saved);
}

// A few may rest for any time, as when an effect is switched off; canvases that come and go must not pile up.
static void forget_idle(Histories *histories) {
  for (size_t i = 0; histories->count > KEPT_WHILE_IDLE && i < histories->count; i++) {
    if (frame_now()->drawing - histories->items[i].drawing <= IDLE_DRAWINGS) continue;
    history_free(&histories->items[i]);
    ARRAY_REMOVE(*histories, i);
  }
}

History *history_for_use(Histories *histories, const Texture *canvas) {
  ARRAY_EACH (history, *histories) {
    if (history->canvas != canvas->object.number || history->drawing == frame_now()->drawing) continue;
    history->drawing = frame_now()->drawing;
    return history;
  }
  forget_idle(histories);
  ARRAY_PUSH(*histories, (History){.canvas = canvas->object.number, .drawing = frame_now()->drawing});
  return &ARRAY_LAST(*histories);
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

static bool fit_target(HistoryTarget *target, const EffectTarget *wanted, Sizing *sizing, Error *error) {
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

static HistoryTarget take_by_name(History *history, const char *name) {
  for (size_t i = 0; i < history->targets.count; i++) {
    HistoryTarget found = history->targets.items[i];
    if (strcmp(found.name, name) != 0) continue;
    ARRAY_REMOVE(history->targets, i);
    return found;
  }
  return (HistoryTarget){.name = string_copy(name)};
}

bool history_prepare(History *history, const EffectSpec *spec, const Texture *output, SizeVariable variable,
                     void *context, Error *error) {
  History former = *history;
  memset(&history->targets, 0, sizeof history->targets);
  ARRAY_EACH (wanted, spec->targets) ARRAY_PUSH(history->targets, take_by_name(&former, wanted->name));
  history_free(&former);
  Sizing sizing = {output, variable, context};
  for (size_t i = 0; i < spec->targets.count; i++)
    if (!fit_target(&history->targets.items[i], &spec->targets.items[i], &sizing, error)) return false;
  return true;
}

bool history_flip(HistoryTarget *target, bool leaves_gaps, Error *error) {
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
  return true;
}

static void keep_as_first(HistoryTarget *target, Texture *picture) {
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

void history_keep_first(HistoryTarget *target) { keep_as_first(target, target->front); }

typedef struct {
  float channels[4];
} Texel;

static const PixelLayout TEXELS = {4, CHANNEL_FLOAT};

// The caller frees them. With no texture they are zeros, as a new target is.
static Texel *read_texels(Texture *texture, Rect rect) {
  Texel *texels = memory_new((size_t)rect.width * (size_t)rect.height, sizeof *texels);
  if (texture) texture_read(texture, rect, texels, TEXELS);
  return texels;
}

void history_follow_first(HistoryTarget *target, Texture *edited, bool by_texel) {
  if (edited->spec.shape != SHAPE_FLAT) return;
  Rect rect = texture_rect(edited);
  if (target->first && target->first->spec.width < rect.width) rect.width = target->first->spec.width;
  if (target->first && target->first->spec.height < rect.height) rect.height = target->first->spec.height;
  size_t count = (size_t)rect.width * (size_t)rect.height, bytes = count * sizeof(Texel);
  Texel *old = read_texels(target->first, rect), *fresh = read_texels(edited, rect);
  if (memcmp(old, fresh, bytes) != 0) {
    Texel *present = read_texels(target->front, rect);
    if (memcmp(old, present, bytes) == 0) {
      pixels_copy(edited, texture_rect(edited), target->front, 0, 0);
    } else if (by_texel) {
      for (size_t i = 0; i < count; i++)
        if (memcmp(&present[i], &old[i], sizeof(Texel)) == 0) present[i] = fresh[i];
      texture_write(target->front, rect, present, TEXELS);
    }
    free(present);
    keep_as_first(target, edited);
  }
  free(old);
  free(fresh);
}
