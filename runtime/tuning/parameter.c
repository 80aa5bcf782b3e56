#include "tuning/parameter.h"

#include "base/text.h"

bool parameter_is_scripts(const Parameter *parameter) { return parameter->declared.syntax == SYNTAX_LUA; }

bool parameter_values_equal(const double *a, const double *b, int count) {
  for (int i = 0; i < count; i++)
    if (a[i] != b[i]) return false;
  return true;
}

bool parameter_is_changed(const Parameter *parameter) {
  return !parameter_values_equal(parameter->value, parameter->declared.defaults, parameter->declared.count);
}

bool parameter_is_overridden(const Parameter *parameter) {
  return parameter->overridden_at > parameter->obeyed_at;
}

int parameter_item(const EffectParameter *declared, double value) {
  for (size_t i = 0; i < declared->values.count; i++)
    if (declared->values.items[i] == value) return (int)i;
  return -1;
}

static int rank_of(const Parameter *parameter) {
  return parameter_is_scripts(parameter) ? 0 : parameter->declared.syntax == SYNTAX_BUILT_IN ? 2 : 1;
}

static int compare(const void *first, const void *second) {
  const Parameter *a = *(Parameter *const *)first, *b = *(Parameter *const *)second;
  int by_file = strcmp(a->real_path, b->real_path);
  if (rank_of(a) != rank_of(b)) return rank_of(a) - rank_of(b);
  if (by_file) return by_file;
  if (a->declared.line != b->declared.line) return a->declared.line < b->declared.line ? -1 : 1;
  return a->order < b->order ? -1 : 1;
}

void parameter_take_value(Parameter *parameter, const double value[4], bool is_tuned) {
  memmove(parameter->value, value, sizeof parameter->value);
  parameter->is_tuned = is_tuned;
}

void parameter_free(Parameter *parameter) {
  effect_parameter_free(&parameter->declared);
  free(parameter->real_path);
  free(parameter);
}

bool parameter_is_namesake(const Parameter *parameter, const char *name, const char *real_path) {
  return strcmp(parameter->declared.name, name) == 0 && strcmp(parameter->real_path, real_path) == 0;
}

bool parameter_same_default(const EffectParameter *a, const EffectParameter *b) {
  return a->count == b->count && a->is_whole == b->is_whole &&
         parameter_values_equal(a->defaults, b->defaults, a->count);
}

bool parameter_translate_item(const EffectParameter *from, const EffectParameter *to, double *value) {
  const char *label = from->labels.items[parameter_item(from, *value)];
  for (size_t i = 0; i < to->labels.count; i++) {
    if (strcmp(to->labels.items[i], label) != 0) continue;
    *value = to->values.items[i];
    return true;
  }
  return false;
}

Parameters parameters_copy(const Parameters *parameters) {
  Parameters copies = {0};
  ARRAY_EACH (parameter, *parameters) {
    Parameter *copy = memory_copy(*parameter, sizeof *copy);
    copy->declared = effect_parameter_copy(&copy->declared);
    copy->real_path = string_copy(copy->real_path);
    ARRAY_PUSH(copies, copy);
  }
  return copies;
}

void parameters_sort(Parameters *list) {
  if (list->count) qsort((void *)list->items, list->count, sizeof(Parameter *), compare);
}
