#include "draw/shader_set.h"

#include "base/log.h"
#include "base/words.h"
#include "draw/batch.h"

#include <math.h>
#include <stdio.h>

enum { MAX_NAME = 256, MAX_ELEMENT = 65535 };

// Splits "name[2]" into "name" and 2. Any other name is its own element 0.
static size_t split_element(const char *name, char array_name[MAX_NAME]) {
  snprintf(array_name, MAX_NAME, "%s", name);
  char *bracket = strrchr(array_name, '['), *end = NULL;
  unsigned long element = bracket ? strtoul(bracket + 1, &end, 10) : 0;
  if (!bracket || strcmp(end, "]") != 0 || element > MAX_ELEMENT) return 0;
  *bracket = '\0';
  return element;
}

static const ProgramInput *find_active(const Shader *shader, const char *name) {
  ARRAY_EACH (input, shader->compiled.program->uniforms)
    if (strcmp(input->name, name) == 0) return input;
  return NULL;
}

static bool is_declared(const Shader *shader, const char *name) {
  char variable[MAX_NAME];
  snprintf(variable, sizeof variable, "%.*s", (int)strcspn(name, ".["), name);
  return words_find((const char *const *)shader->compiled.declared.items, variable) >= 0;
}

static void warn_unknown(const Shader *shader, const char *name) {
  const char *nearest = words_nearest((const char *const *)shader->compiled.declared.items, name);
  if (nearest)
    log_warning(NULL, 0, "the shader has no uniform '%s' (did you mean '%s'?)", name, nearest);
  else
    log_warning(NULL, 0, "the shader has no uniform '%s'", name);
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
  bool fits = given.count > 0 && (input->is_array ? given.count % size == 0 : given.count == size);
  if (!fits || kind == VALUE_UNSUPPORTED || (kind == VALUE_SAMPLER) != (given.kind == GIVEN_TEXTURES) ||
      (given.kind == GIVEN_BOOLEANS && kind == VALUE_FLOAT))
    return reject(input, given, error);
  return (kind != VALUE_INT && kind != VALUE_UINT) || check_whole(input, given, error);
}

static void store(Shader *shader, const char *name, size_t first, GivenValue given) {
  batch_flush();
  if (given.kind == GIVEN_TEXTURES)
    uniforms_put_textures(&shader->values, name, first, given.textures, given.count);
  else
    uniforms_put_numbers(&shader->values, name, first, given.numbers, given.count);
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

bool shader_set(Shader *shader, const char *full_name, GivenValue given, Error *error) {
  char name[MAX_NAME];
  size_t element = split_element(full_name, name);
  const ProgramInput *input = find_active(shader, name);
  if (!input) {
    if (!is_declared(shader, name)) warn_unknown(shader, name);
    // The next save of the shader may start to use it.
    if (element == 0) store(shader, name, 0, given);
    return true;
  }
  if (element > 0 && !input->is_array)
    return error_set(error, "uniform '%s' is a %s, not an array", name, input->type->name);
  size_t size = (size_t)value_type_size(input->type);
  double *trimmed = given.kind == GIVEN_COLORS && size == 3 ? without_alpha(&given) : NULL;
  bool valid = check_type(input, given, error);
  if (valid) store(shader, name, element * size, given);
  free(trimmed);
  return valid;
}
