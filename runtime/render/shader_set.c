#include "render/shader_set.h"

#include "base/log.h"
#include "base/text.h"
#include "base/words.h"

#include <math.h>
#include <stdio.h>

static const char *const *names_in(const Shader *shader, bool of_members) {
  return (const char *const *)(of_members ? shader->compiled.members.items : shader->compiled.declared.items);
}

// The shader's own pass comes first. NULL past the last.
static const Shader *pass_of(const Shader *shader, size_t index) {
  if (index == 0) return shader;
  return index <= shader->effect->earlier.count ? shader->effect->earlier.items[index - 1] : NULL;
}

// Whether some pass declares the word, as a uniform or else as a member. If none does, sets `nearest`.
static bool is_declared(const Shader *shader, const char *word, bool is_member, const char **nearest) {
  const Shader *pass;
  for (size_t i = 0; (pass = pass_of(shader, i)); i++)
    if (words_find(names_in(pass, is_member), word) >= 0) return true;
  for (size_t i = 0; !*nearest && (pass = pass_of(shader, i)); i++)
    *nearest = words_nearest(names_in(pass, is_member), word);
  return false;
}

// An element's number is left out of the warning, or each element would get one.
void shader_check_name(const Shader *shader, const char *name, const char *file) {
  if (shader_uniform(shader, name)) return;
  for (const char *part = name; part; part = strchr(part + 1, '.')) {
    bool is_member = part > name;
    char word[UNIFORM_MAX_NAME];
    snprintf(word, sizeof word, "%.*s", (int)strcspn(part + is_member, ".["), part + is_member);
    const char *nearest = NULL;
    int length =
        !is_member && name[strlen(word)] == '[' ? map_get(&shader->compiled.lengths, uniform_key(word)) : -1;
    if (length > 0 && strtol(name + strlen(word) + 1, NULL, 10) >= length)
      log_warning(file, 0, "uniform '%s' is given an element past its last, which is %s[%d]", word, word,
                  length - 1);
    if (*part && is_declared(shader, word, is_member, &nearest)) continue;
    char *hint = nearest ? string_format(" (did you mean '%s'?)", nearest) : string_copy("");
    if (is_member)
      log_warning(file, 0, "uniform '%.*s' has no member '%s'%s", (int)strcspn(name, ".["), name, word, hint);
    else
      log_warning(file, 0, "the shader has no uniform '%s'%s", strchr(name, '.') ? word : name, hint);
    free(hint);
    return;
  }
}

// A script may call a uniform block by its own name or by its instance's.
static void write_drivers_name(const Shader *shader, const char *given, char name[UNIFORM_MAX_NAME]) {
  snprintf(name, UNIFORM_MAX_NAME, "%s", given);
  size_t length = strcspn(given, ".[");
  ARRAY_EACH (block, shader->compiled.blocks) {
    const char *alias = block->instance ? block->instance : block->name;
    if (strlen(alias) != length || !string_starts_with(given, alias)) continue;
    if (block->instance)
      snprintf(name, UNIFORM_MAX_NAME, "%s%s", block->name, given + length);
    else if (given[length])
      snprintf(name, UNIFORM_MAX_NAME, "%s", given + length + 1);
  }
}

const ProgramInput *shader_find_settable(const Shader *shader, const char *given) {
  char full_name[UNIFORM_MAX_NAME], name[UNIFORM_MAX_NAME];
  write_drivers_name(shader, given, full_name);
  uniform_split_element(full_name, name);
  return shader_uniform(shader, name);
}

static bool is_struct(const Shader *shader, const char *name) {
  size_t length = strlen(name);
  ARRAY_EACH (input, shader->compiled.program->uniforms)
    if (string_starts_with(input->name, name) && strchr(".[", input->name[length]) &&
        strchr(input->name + length, '.'))
      return true;
  return false;
}

// The driver lists one set of members for all the elements.
static bool is_array_of_blocks(const Shader *shader, const char *name) {
  size_t length = strcspn(name, ".[");
  ARRAY_EACH (input, shader->compiled.program->uniforms)
    if (input->block && strncmp(input->name, name, length) == 0 && input->name[length] == '[') return true;
  return false;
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
  size_t capacity = set->capacity;
  if (given.kind == GIVEN_RESOURCES)
    uniforms_put_resources(set, name, first, given.resources, given.count);
  else
    uniforms_put_numbers(set, name, first, given.numbers, given.count);
  if (set->capacity == capacity)
    shader_value_changed(shader, name);
  else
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

bool shader_set(Shader *shader, UniformSet *set, const char *given_name, GivenValue given, Error *error) {
  char full_name[UNIFORM_MAX_NAME], name[UNIFORM_MAX_NAME];
  write_drivers_name(shader, given_name, full_name);
  size_t element = uniform_split_element(full_name, name);
  const ProgramInput *input = shader_uniform(shader, name);
  if (!input) {
    // A name that has a value has been through this before.
    if (!uniforms_find(set, name) && is_array_of_blocks(shader, name))
      return error_set(
          error,
          "uniform '%s' is in an array of blocks, which cannot be set; put an array of structs in one block",
          given_name);
    if (!uniforms_find(set, name) && is_struct(shader, name))
      return error_set(error,
                       "uniform '%s' is a struct, so its value is a table with its members' names as keys",
                       given_name);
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
