// The values of a program's uniforms.
#include "gpu/program_private.h"

#include "base/root.h"
#include "base/text.h"
#include "gpu/device.h"

#include <glad/gl.h>
#include <math.h>

static uint64_t last_version;
ROOT_STATE(last_version, LIFETIME_CONTEXT, NULL)

// GLSL ES has no initialisers, so there every value is known from the start.
UniformValue *value_new(const ProgramInput *uniform, BlockMember member) {
  size_t words = (size_t)uniform->length * (size_t)value_type_size(uniform->type);
  UniformValue *value = memory_new(1, sizeof *value + words * sizeof(Word));
  value->version = ++last_version;
  value->length = gpu_limits()->is_webgl ? uniform->length : 0;
  value->member = member;
  return value;
}

static Word to_word(double value, ValueKind kind) {
  if (kind == VALUE_FLOAT) return (Word){.real = (GLfloat)value};
  if (kind == VALUE_BOOL) return (Word){.integer = value != 0};
  if (kind == VALUE_UINT) return (Word){.natural = (GLuint)fmin(fmax(value, 0), UINT32_MAX)};
  return (Word){.integer = (GLint)fmin(fmax(value, INT32_MIN), INT32_MAX)};
}

static void send(const ProgramInput *uniform, const Word *words, int length) {
  const ValueType *type = uniform->type;
  int at = uniform->location, size = type->rows - 1;
  if (uniform->value->member.block) {
    uniform_block_write(&uniform->value->member, type->rows, type->columns, words, length);
  } else if (type->columns > 1) {
    PFNGLUNIFORMMATRIX2FVPROC setters[3][3] = {
        {glUniformMatrix2fv, glUniformMatrix2x3fv, glUniformMatrix2x4fv},
        {glUniformMatrix3x2fv, glUniformMatrix3fv, glUniformMatrix3x4fv},
        {glUniformMatrix4x2fv, glUniformMatrix4x3fv, glUniformMatrix4fv},
    };
    setters[type->columns - 2][type->rows - 2](at, length, GL_FALSE, &words->real);
  } else if (type->kind == VALUE_FLOAT) {
    (PFNGLUNIFORM1FVPROC[]){glUniform1fv, glUniform2fv, glUniform3fv, glUniform4fv}[size](at, length,
                                                                                          &words->real);
  } else if (type->kind == VALUE_UINT) {
    (PFNGLUNIFORM1UIVPROC[]){glUniform1uiv, glUniform2uiv, glUniform3uiv,
                             glUniform4uiv}[size](at, length, &words->natural);
  } else {
    (PFNGLUNIFORM1IVPROC[]){glUniform1iv, glUniform2iv, glUniform3iv, glUniform4iv}[size](at, length,
                                                                                          &words->integer);
  }
}

void value_initialise(const ProgramInput *uniform, const double *numbers, int count) {
  int size = value_type_size(uniform->type),
      length = count / size < uniform->length ? count / size : uniform->length;
  for (int i = 0; i < length * size; i++) uniform->value->words[i] = to_word(numbers[i], uniform->type->kind);
  if (length) send(uniform, uniform->value->words, length);
}

void program_set(const ProgramInput *uniform, const double *values, int length) {
  UniformValue *value = uniform->value;
  if (length > uniform->length) length = uniform->length;
  if (!value || length <= 0) return;
  size_t count = (size_t)length * (size_t)value_type_size(uniform->type);
  for (size_t i = 0; i < count; i++) value->words[i] = to_word(values[i], uniform->type->kind);
  value->version = ++last_version;
  if (length > value->length) value->length = length;
  if (length > value->set_length) value->set_length = length;
  send(uniform, value->words, length);
}

void program_forget_values(const Program *program) {
  ARRAY_EACH (uniform, program->uniforms) {
    UniformValue *value = uniform->value;
    if (!value || !value->set_length) continue;
    memset(value->words, 0,
           (size_t)value->set_length * (size_t)value_type_size(uniform->type) * sizeof(Word));
    value->version = ++last_version;
    program_use(program);
    send(uniform, value->words, value->set_length);
    value->set_length = 0;
  }
}

bool program_holds_zeros(const Program *program, const ProgramInput *uniform) {
  Word words[16] = {0};
  const UniformValue *value = uniform->value;
  if (uniform->location < 0 || !value) return true;
  if (value->length)
    memcpy(words, value->words, (size_t)value_type_size(uniform->type) * sizeof *words);
  else
    glGetUniformfv(program->name, uniform->location, &words->real);
  for (size_t i = 0; i < COUNT_OF(words); i++)
    if (uniform->type->kind == VALUE_FLOAT ? words[i].real != 0 : words[i].natural != 0) return false;
  return true;
}

// Elements that were never set hold what the shader's text gave them, which only the driver knows.
static void fetch_unset(GLuint program, const ProgramInput *uniform, const char *driver_name) {
  for (UniformValue *value = uniform->value; value->length < uniform->length; value->length++) {
    char *element = string_format("%s[%d]", driver_name, value->length);
    GLint location = value->length ? glGetUniformLocation(program, element) : uniform->location;
    free(element);
    Word *words = value->words + (size_t)value->length * (size_t)value_type_size(uniform->type);
    if (location < 0) continue;
    if (uniform->type->kind == VALUE_FLOAT)
      glGetUniformfv(program, location, &words->real);
    else if (uniform->type->kind == VALUE_UINT)
      glGetUniformuiv(program, location, &words->natural);
    else
      glGetUniformiv(program, location, &words->integer);
  }
}

void values_follow(Program *variant, const Program *original) {
  ARRAY_EACH (uniform, variant->uniforms) {
    if (!uniform->value || !uniform->value->original) continue;
    const ProgramInput *source = original->uniforms.items + uniform->value->original - 1;
    if (source->value->version == uniform->value->version) continue;
    uniform->value->version = source->value->version;
    fetch_unset(original->name, source, uniform->name);
    send(uniform, source->value->words, source->length < uniform->length ? source->length : uniform->length);
  }
}
