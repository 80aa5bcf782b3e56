#include "render/shader_set.h"

#include "base/log.h"
#include "base/words.h"

#include <math.h>
#include <stdio.h>

static const char *const *declared_in(const Shader *shader) {
  return (const char *const *)shader->compiled.declared.items;
}

void shader_check_name(const Shader *shader, const char *name, const char *file) {
  char variable[UNIFORM_MAX_NAME];
  snprintf(variable, sizeof variable, "%.*s", (int)strcspn(name, ".["), name);
  if (shader_uniform(shader, name) || words_find(declared_in(shader), variable) >= 0) return;
  const char *nearest = words_nearest(declared_in(shader), name);
  ARRAY_EACH (pass, shader->effect->earlier) {
    if (words_find(declared_in(*pass), variable) >= 0) return;
    if (!nearest) nearest = words_nearest(declared_in(*pass), name);
  }
  if (nearest)
    log_warning(file, 0, "the shader has no uniform '%s' (did you mean '%s'?)", name, nearest);
  else
    log_warning(file, 0, "the shader has no uniform '%s'", name);
}

static bool reject(const ProgramInput *input, GivenValue given, Error *error) {
  static const char *const NOUNS[] = {"number", "boolean", "colour channel", "texture"};
  return error_set(error, "uniform '%s' is %s %s, but was given %zu %s%s", input->name,
                   input->is_array ? "an array of" : "a", input->type->name, given.count, NOUNS[given.kind],
                   given.count == 1 ? "" : "s");
}

static bool check_whole(const ProgramInput *input, GivenValue given, Error *error) {
  bool is_signed = input->type->kind == VALUE_INT;
  for (size_t i = 0; i < given.count; i++) {
    double number = given.numbers[i];
    if (number != floor(number) || number < (is_signed ? INT32_MIN : 0) ||
        number > (is_signed ? INT32_MAX : UINT32_MAX))
      return error_set(error, "uniform '%s' is of type %s, which cannot hold %.14g", input->name,
                       input->type->name, number);
  }
  return true;
}

static bool check_type(const ProgramInput *input, GivenValue given, Error *error) {
  ValueKind kind = input->type->kind;
  size_t size = (size_t)value_type_size(input->type);
  for (size_t i = 0; given.kind == GIVEN_RESOURCES && i < given.count; i++) {
    const char *misfit = shader_resource_misfit(input, given.resources[i]);
    if (misfit)
      return error_set(error, "uniform '%s' is %s %s, but was given %s", input->name,
                       kind == VALUE_IMAGE ? "an" : "a", input->type->name, misfit);
  }
  bool fits = given.count > 0 && (input->is_array ? given.count % size == 0 : given.count == size);
  if (!fits || kind == VALUE_UNSUPPORTED ||
      value_type_is_resource(input->type) != (given.kind == GIVEN_RESOURCES) ||
      (given.kind == GIVEN_BOOLEANS && kind == VALUE_FLOAT))
    return reject(input, given, error);
  return (kind != VALUE_INT && kind != VALUE_UINT) || check_whole(input, given, error);
}

static void store(Shader *shader, UniformSet *set, const char *name, size_t first, GivenValue given) {
  object_preserve(shader);
  if (given.kind == GIVEN_RESOURCES)
    uniforms_put_resources(set, name, first, given.resources, given.count);
  else
    uniforms_put_numbers(set, name, first, given.numbers, given.count);
  shader_values_changed(shader);
}

// Colours come with alpha, which a vec3 has no room for.
static double *without_alpha(GivenValue *given) {
  double *numbers = memory_new(given->count, sizeof *numbers);
  given->count = given->count / 4 * 3;
  for (size_t i = 0; i < given->count; i++) numbers[i] = given->numbers[i / 3 * 4 + i % 3];
  given->numbers = numbers;
  return numbers;
}

bool shader_set(Shader *shader, UniformSet *set, const char *full_name, GivenValue given, Error *error) {
  char name[UNIFORM_MAX_NAME];
  size_t element = uniform_split_element(full_name, name);
  const ProgramInput *input = shader_uniform(shader, name);
  if (!input) {
    shader_check_name(shader, name, NULL);
    // The next save of the shader may start to use it.
    if (element == 0) store(shader, set, name, 0, given);
    return true;
  }
  if (element > 0 && !input->is_array)
    return error_set(error, "uniform '%s' is a %s, not an array", name, input->type->name);
  size_t size = (size_t)value_type_size(input->type);
  double *trimmed = given.kind == GIVEN_COLORS && size == 3 ? without_alpha(&given) : NULL;
  bool valid = check_type(input, given, error);
  if (valid) store(shader, set, name, element * size, given);
  free(trimmed);
  return valid;
}
