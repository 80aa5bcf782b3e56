#include "render/shader_saver.h"

#include "base/mending.h"
#include "render/shader.h"

#include <math.h>

typedef struct {
  ShaderCode *code;
  UniformSet values, initial_values;
  Feedbacks feedbacks;
} SavedShader;

static void discard(void *contents) {
  SavedShader *saved = contents;
  shader_code_let_go(saved->code);
  uniforms_discard(&saved->values);
  uniforms_discard(&saved->initial_values);
  feedbacks_discard(&saved->feedbacks);
  free(saved);
}

static void *save(void *object, void *spare) {
  const Shader *shader = object;
  SavedShader saved = {shader_code_share(shader->code), uniforms_save(&shader->values),
                       uniforms_save(&shader->initial_values), feedbacks_save(&shader->feedbacks)};
  if (spare) discard(spare);
  return memory_copy(&saved, sizeof saved);
}

static void restore(void *object, void *contents) {
  Shader *shader = object;
  SavedShader *saved = contents;
  if (shader->code != saved->code) shader_set_code(shader, saved->code);
  uniforms_assign(&shader->values, &saved->values);
  uniforms_assign(&shader->initial_values, &saved->initial_values);
  feedbacks_restore(&shader->feedbacks, &saved->feedbacks);
}

static void refresh(void *shader) { shader_link_values(shader); }

static size_t weigh(const void *object) {
  const Shader *shader = object;
  return uniforms_bytes(&shader->values) + uniforms_bytes(&shader->initial_values);
}

static bool holds_nan(const Uniform *value) {
  ARRAY_EACH (number, value->numbers)
    if (isnan(*number)) return true;
  return false;
}

static const Uniform *good_in(const UniformSet *set, const char *name) {
  const Uniform *value = uniforms_find(set, name);
  return value && value->numbers.count && !holds_nan(value) ? value : NULL;
}

static void mend(void *object, const Past *past, Mending *mending) {
  Shader *shader = object;
  ARRAY_EACH (value, shader->values) {
    if (!holds_nan(value)) continue;
    const Uniform *good = NULL;
    for (size_t age = 0; !good && age < past->count; age++)
      good = good_in(&((const SavedShader *)past->saved[age])->values, value->name);
    mending_note(mending, good ? CURE_FROM_PAST : CURE_STARTED_OVER, "uniform %s", value->name);
    if (!good) good = good_in(&shader->initial_values, value->name);
    if (!good) good = good_in(&shader->compiled.defaults, value->name);
    object_preserve(shader);
    for (size_t i = 0; i < value->numbers.count; i++) {
      double number = good && i < good->numbers.count ? good->numbers.items[i] : 0;
      if (isnan(value->numbers.items[i])) uniforms_put_numbers(&shader->values, value->name, i, &number, 1);
    }
  }
}

const Saver SHADER_SAVER = {save, restore, discard, weigh, refresh, mend, .copies_on_gpu = false};
