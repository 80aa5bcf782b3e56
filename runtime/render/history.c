#include "render/history.h"

#include "base/text.h"
#include "dialects/size_expression.h"
#include "gpu/target.h"
#include "render/builtins.h"

#include <math.h>

enum { KEPT_WHILE_IDLE = 8, IDLE_DRAWINGS = 3 };

static void free_targets(History *history) {
  ARRAY_EACH (target, history->targets) {
    free(target->name);
    object_drop(target->front);
    object_drop(target->back);
  }
  ARRAY_FREE(history->targets);
}

void histories_free(Histories *histories) {
  ARRAY_EACH (history, *histories) free_targets(history);
  ARRAY_FREE(*histories);
}

// A few may rest for any time, as when an effect is switched off; canvases that come and go must not pile up.
static void forget_idle(Histories *histories) {
  for (size_t i = 0; histories->count > KEPT_WHILE_IDLE && i < histories->count; i++) {
    if (frame_now()->drawing - histories->items[i].drawing <= IDLE_DRAWINGS) continue;
    free_targets(&histories->items[i]);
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
    target_copy(old, texture_rect(old), fresh, 0, 0);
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
  free_targets(&former);
  Sizing sizing = {output, variable, context};
  for (size_t i = 0; i < spec->targets.count; i++)
    if (!fit_target(&history->targets.items[i], &spec->targets.items[i], &sizing, error)) return false;
  return true;
}

bool history_flip(HistoryTarget *target, Error *error) {
  Texture *front = target->front;
  if (!target->back) target->back = texture_new(&front->spec, NULL, format_layout(front->spec.format), error);
  if (!target->back) return false;
  target->front = target->back;
  target->back = front;
  target->front->name = front->name;
  front->name = NULL;
  return true;
}
