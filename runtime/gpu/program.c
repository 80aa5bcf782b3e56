#include "gpu/program.h"

#include "base/map.h"
#include "base/root.h"
#include "base/text.h"
#include "glsl/es/es.h"
#include "gpu/device.h"
#include "gpu/program_private.h"
#include "gpu/target.h"

#include <glad/gl.h>
#include <stdint.h>
#include <stdio.h>

static const ValueType TYPES[] = {
    {"float", GL_FLOAT, VALUE_FLOAT, 1, 1, SHAPE_FLAT, false},
    {"vec2", GL_FLOAT_VEC2, VALUE_FLOAT, 2, 1, SHAPE_FLAT, false},
    {"vec3", GL_FLOAT_VEC3, VALUE_FLOAT, 3, 1, SHAPE_FLAT, false},
    {"vec4", GL_FLOAT_VEC4, VALUE_FLOAT, 4, 1, SHAPE_FLAT, false},
    {"int", GL_INT, VALUE_INT, 1, 1, SHAPE_FLAT, false},
    {"ivec2", GL_INT_VEC2, VALUE_INT, 2, 1, SHAPE_FLAT, false},
    {"ivec3", GL_INT_VEC3, VALUE_INT, 3, 1, SHAPE_FLAT, false},
    {"ivec4", GL_INT_VEC4, VALUE_INT, 4, 1, SHAPE_FLAT, false},
    {"uint", GL_UNSIGNED_INT, VALUE_UINT, 1, 1, SHAPE_FLAT, false},
    {"uvec2", GL_UNSIGNED_INT_VEC2, VALUE_UINT, 2, 1, SHAPE_FLAT, false},
    {"uvec3", GL_UNSIGNED_INT_VEC3, VALUE_UINT, 3, 1, SHAPE_FLAT, false},
    {"uvec4", GL_UNSIGNED_INT_VEC4, VALUE_UINT, 4, 1, SHAPE_FLAT, false},
    {"bool", GL_BOOL, VALUE_BOOL, 1, 1, SHAPE_FLAT, false},
    {"bvec2", GL_BOOL_VEC2, VALUE_BOOL, 2, 1, SHAPE_FLAT, false},
    {"bvec3", GL_BOOL_VEC3, VALUE_BOOL, 3, 1, SHAPE_FLAT, false},
    {"bvec4", GL_BOOL_VEC4, VALUE_BOOL, 4, 1, SHAPE_FLAT, false},
    {"mat2", GL_FLOAT_MAT2, VALUE_FLOAT, 2, 2, SHAPE_FLAT, false},
    {"mat3", GL_FLOAT_MAT3, VALUE_FLOAT, 3, 3, SHAPE_FLAT, false},
    {"mat4", GL_FLOAT_MAT4, VALUE_FLOAT, 4, 4, SHAPE_FLAT, false},
    {"mat2x3", GL_FLOAT_MAT2x3, VALUE_FLOAT, 3, 2, SHAPE_FLAT, false},
    {"mat2x4", GL_FLOAT_MAT2x4, VALUE_FLOAT, 4, 2, SHAPE_FLAT, false},
    {"mat3x2", GL_FLOAT_MAT3x2, VALUE_FLOAT, 2, 3, SHAPE_FLAT, false},
    {"mat3x4", GL_FLOAT_MAT3x4, VALUE_FLOAT, 4, 3, SHAPE_FLAT, false},
    {"mat4x2", GL_FLOAT_MAT4x2, VALUE_FLOAT, 2, 4, SHAPE_FLAT, false},
    {"mat4x3", GL_FLOAT_MAT4x3, VALUE_FLOAT, 3, 4, SHAPE_FLAT, false},
    {"sampler2D", GL_SAMPLER_2D, VALUE_SAMPLER, 1, 1, SHAPE_FLAT, false},
    {"samplerCube", GL_SAMPLER_CUBE, VALUE_SAMPLER, 1, 1, SHAPE_CUBE, false},
    {"sampler3D", GL_SAMPLER_3D, VALUE_SAMPLER, 1, 1, SHAPE_VOLUME, false},
    {"sampler2DShadow", GL_SAMPLER_2D_SHADOW, VALUE_SAMPLER, 1, 1, SHAPE_FLAT, true},
    {"sampler2DArray", GL_SAMPLER_2D_ARRAY, VALUE_SAMPLER, 1, 1, SHAPE_ARRAY, false},
    {"image2D", GL_IMAGE_2D, VALUE_IMAGE, 1, 1, SHAPE_FLAT, false},
    {"image3D", GL_IMAGE_3D, VALUE_IMAGE, 1, 1, SHAPE_VOLUME, false},
    {"image2DArray", GL_IMAGE_2D_ARRAY, VALUE_IMAGE, 1, 1, SHAPE_ARRAY, false},
    {"imageCube", GL_IMAGE_CUBE, VALUE_IMAGE, 1, 1, SHAPE_CUBE, false},
    {"storage block", GL_SHADER_STORAGE_BLOCK, VALUE_STORAGE, 1, 1, SHAPE_FLAT, false},
    {"uniform block", GL_UNIFORM_BLOCK, VALUE_BLOCK, 1, 1, SHAPE_FLAT, false},
};

static const ValueType UNSUPPORTED = {
    "type that Luster cannot set", 0, VALUE_UNSUPPORTED, 1, 1, SHAPE_FLAT, false};

static struct {
  const Program *in_use; // may be NULL
} programs;
ROOT_STATE(programs, LIFETIME_CONTEXT, NULL)

static const ValueType *find_type(GLenum gl_type) {
  for (size_t i = 0; i < COUNT_OF(TYPES); i++)
    if (TYPES[i].gl_type == gl_type) return &TYPES[i];
  return &UNSUPPORTED;
}

// Samplers of two kinds may not share a unit, even when neither is ever given a texture.
static bool takes_texture_unit(GLenum type) {
  return (type >= GL_SAMPLER_1D && type <= GL_SAMPLER_2D_RECT_SHADOW) ||
         (type >= GL_SAMPLER_1D_ARRAY && type <= GL_SAMPLER_CUBE_SHADOW) ||
         (type >= GL_INT_SAMPLER_1D && type <= GL_UNSIGNED_INT_SAMPLER_BUFFER) ||
         (type >= GL_SAMPLER_CUBE_MAP_ARRAY && type <= GL_UNSIGNED_INT_SAMPLER_CUBE_MAP_ARRAY) ||
         (type >= GL_SAMPLER_2D_MULTISAMPLE && type <= GL_UNSIGNED_INT_SAMPLER_2D_MULTISAMPLE_ARRAY);
}

static ProgramInput describe(const char *name, GLenum type, GLint length, GLint location) {
  size_t size = strlen(name);
  bool is_array = size > 3 && strcmp(name + size - 3, "[0]") == 0;
  return (ProgramInput){.name = string_slice(name, is_array ? size - 3 : size),
                        .type = find_type(type),
                        .location = location,
                        .length = length,
                        .is_array = is_array || length > 1};
}

// Returns the unit after its last.
static int assign_units(ProgramInput *uniform, int first) {
  GLint *units = memory_new((size_t)uniform->length, sizeof *units);
  uniform->unit = first;
  for (int i = 0; i < uniform->length; i++) units[i] = first + i;
  glUniform1iv(uniform->location, uniform->length, units);
  free(units);
  return first + uniform->length;
}

static void reflect_storage(Program *program) {
  GLint count = 0, bytes;
  char name[1100];
  if (gpu_limits()->version >= 430)
    glGetProgramInterfaceiv(program->name, GL_SHADER_STORAGE_BLOCK, GL_ACTIVE_RESOURCES, &count);
  for (GLuint i = 0; i < (GLuint)count; i++) {
    glGetProgramResourceName(program->name, GL_SHADER_STORAGE_BLOCK, i, sizeof name, NULL, name);
    glGetProgramResourceiv(program->name, GL_SHADER_STORAGE_BLOCK, i, 1, (GLenum[]){GL_BUFFER_DATA_SIZE}, 1,
                           NULL, &bytes);
    glShaderStorageBlockBinding(program->name, i, i);
    ARRAY_PUSH(program->uniforms, (ProgramInput){string_copy(name), find_type(GL_SHADER_STORAGE_BLOCK), -1, 1,
                                                 false, (int)i, (size_t)bytes, 0, NULL, NULL});
  }
}

static unsigned reflect_outputs(GLuint program) {
  if (gpu_limits()->version < 430) return ~0U;
  unsigned outputs = 0;
  GLint count = 0, span[2];
  glGetProgramInterfaceiv(program, GL_PROGRAM_OUTPUT, GL_ACTIVE_RESOURCES, &count);
  for (GLuint i = 0; i < (GLuint)count; i++) {
    glGetProgramResourceiv(program, GL_PROGRAM_OUTPUT, i, 2, (GLenum[]){GL_LOCATION, GL_ARRAY_SIZE}, 2, NULL,
                           span);
    for (int at = span[0]; at >= 0 && at < span[0] + span[1] && at < TARGET_MAX_OUTPUTS; at++)
      outputs |= 1U << at;
  }
  return outputs;
}

static void reflect_uniforms(Program *program, UniformBlock *const *blocks) {
  GLint count = 0, length;
  GLenum type;
  char name[1100];
  int next_unit = 0, next_image = 0;
  glGetProgramiv(program->name, GL_ACTIVE_UNIFORMS, &count);
  for (GLuint i = 0; i < (GLuint)count; i++) {
    glGetActiveUniform(program->name, i, sizeof name, NULL, &length, &type, name);
    GLint location = glGetUniformLocation(program->name, name);
    BlockMember member = location < 0 ? uniform_block_member(program->name, i, blocks) : (BlockMember){0};
    if ((location < 0 && !member.block) || strcmp(name, GLSL_POINT_SIZE_UNIFORM) == 0) continue;
    ARRAY_PUSH(program->uniforms, describe(name, type, length, location));
    ProgramInput *uniform = &ARRAY_LAST(program->uniforms);
    if (takes_texture_unit(type)) next_unit = assign_units(uniform, next_unit);
    if (uniform->type->kind == VALUE_IMAGE) next_image = assign_units(uniform, next_image);
    if (uniform->type->kind < VALUE_SAMPLER) uniform->value = value_new(uniform, member);
  }
}

static size_t block_size(const Program *program, GLuint block) {
  GLint bytes = 0;
  glGetActiveUniformBlockiv(program->name, block, GL_UNIFORM_BLOCK_DATA_SIZE, &bytes);
  return (size_t)bytes;
}

static void reflect_uniforms_and_blocks(Program *program) {
  GLint count = 0;
  char name[1100];
  glGetProgramiv(program->name, GL_ACTIVE_UNIFORM_BLOCKS, &count);
  UniformBlock **blocks = memory_new((size_t)count, sizeof(UniformBlock *));
  for (GLuint i = 0; i < (GLuint)count; i++) blocks[i] = uniform_block_new(block_size(program, i));
  reflect_uniforms(program, blocks);
  for (GLuint i = 0; i < (GLuint)count; i++) {
    glGetActiveUniformBlockName(program->name, i, sizeof name, NULL, name);
    glUniformBlockBinding(program->name, i, i);
    ARRAY_PUSH(program->uniforms, (ProgramInput){string_copy(name), find_type(GL_UNIFORM_BLOCK), -1, 1, false,
                                                 (int)i, block_size(program, i), 0, NULL, blocks[i]});
  }
  free(blocks);
}

static void reflect(Program *program) {
  GLint count = 0, length;
  GLenum type;
  char name[1100];
  program->point_size_location = glGetUniformLocation(program->name, GLSL_POINT_SIZE_UNIFORM);
  program_use(program);
  reflect_uniforms_and_blocks(program);
  reflect_storage(program);
  program->outputs = reflect_outputs(program->name);
  glGetProgramiv(program->name, GL_ACTIVE_ATTRIBUTES, &count);
  for (GLuint i = 0; i < (GLuint)count; i++) {
    glGetActiveAttrib(program->name, i, sizeof name, NULL, &length, &type, name);
    GLint location = glGetAttribLocation(program->name, name);
    if (location >= 0) ARRAY_PUSH(program->attributes, describe(name, type, length, location));
  }
}

enum { MAX_LOG = 16384 };

static bool attach_stage(GLuint program, int stage, const char *text, ProgramFailure *failure) {
  static const GLenum KINDS[] = {GL_VERTEX_SHADER,       GL_FRAGMENT_SHADER,        GL_COMPUTE_SHADER,
                                 GL_TESS_CONTROL_SHADER, GL_TESS_EVALUATION_SHADER, GL_GEOMETRY_SHADER};
  GLuint shader = glCreateShader(KINDS[stage]);
  GLint compiled = GL_FALSE;
  // Mesa caches by text alone, and reads freed memory when one stage's text comes back as another's.
  char tag[32];
  snprintf(tag, sizeof tag, "\n// stage %d\n", stage);
  const char *parts[] = {text, tag};
  glShaderSource(shader, 2, parts, NULL);
  glCompileShader(shader);
  glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
  if (compiled) {
    glAttachShader(program, shader);
  } else {
    *failure = (ProgramFailure){stage, memory_new(MAX_LOG, 1)};
    glGetShaderInfoLog(shader, MAX_LOG, NULL, failure->log);
  }
  glDeleteShader(shader);
  return compiled;
}

bool program_build(GLuint program, char *const texts[PROGRAM_STAGES], ProgramFailure *failure) {
  for (int stage = 0; stage < PROGRAM_STAGES; stage++)
    if (texts[stage] && !attach_stage(program, stage, texts[stage], failure)) return false;
  GLint linked = GL_FALSE;
  glLinkProgram(program);
  glGetProgramiv(program, GL_LINK_STATUS, &linked);
  if (linked) return true;
  *failure = (ProgramFailure){-1, memory_new(MAX_LOG, 1)};
  glGetProgramInfoLog(program, MAX_LOG, NULL, failure->log);
  return false;
}

Program *program_link(GLuint name, char *const texts[PROGRAM_STAGES], ProgramFailure *failure) {
  Program *program = memory_new(1, sizeof *program);
  program->name = name;
  if (!program_build(program->name, texts, failure)) {
    program_free(program);
    return NULL;
  }
  reflect(program);
  enum { TESS_EVALUATION = 4, GEOMETRY = 5 };
  program->tessellates = texts[TESS_EVALUATION] != NULL;
  program->has_geometry = texts[GEOMETRY] != NULL;
  if (program->has_geometry) glGetProgramiv(name, GL_GEOMETRY_INPUT_TYPE, (GLint *)&program->geometry_input);
  return program;
}

static Program *finish(GLuint name, char *const texts[PROGRAM_STAGES], ProgramFailure *failure) {
  return (gpu_limits()->is_webgl ? webgl_link : program_link)(name, texts, failure);
}

void program_size_points(float size) { glUniform1f(programs.in_use->point_size_location, size); }

const Program *program_in_use(void) { return programs.in_use; }

Program *program_new(char *const texts[PROGRAM_STAGES], ProgramFailure *failure) {
  return finish(glCreateProgram(), texts, failure);
}

// The original's inputs may have been renamed since, so the driver is asked for the location.
static void pair_uniform(ProgramInput *uniform, const Program *original, const Map *by_location,
                         int *free_unit) {
  GLint location = glGetUniformLocation(original->name, uniform->name);
  int index = location < 0 ? -1 : map_get(by_location, (uintptr_t)location + 1);
  if (index < 0 && takes_texture_unit(uniform->type->gl_type)) *free_unit = assign_units(uniform, *free_unit);
  if (index < 0) return;
  if (uniform->value)
    uniform->value->original = (size_t)index + 1;
  else if (value_type_is_resource(uniform->type))
    assign_units(uniform, original->uniforms.items[index].unit);
}

// Texture units and the bindings of blocks never change, so the variant takes them now.
static void pair_with_original(Program *variant, const Program *original) {
  Map by_location = {0};
  int free_unit = 0;
  ARRAY_EACH (uniform, original->uniforms) {
    if (uniform->location >= 0)
      *map_slot(&by_location, (uintptr_t)uniform->location + 1) = (int)(uniform - original->uniforms.items);
    if (takes_texture_unit(uniform->type->gl_type)) free_unit = uniform->unit + uniform->length;
  }
  ARRAY_EACH (uniform, variant->uniforms) {
    if (uniform->location >= 0) pair_uniform(uniform, original, &by_location, &free_unit);
    if (uniform->type->kind != VALUE_STORAGE && uniform->type->kind != VALUE_BLOCK) continue;
    GLuint binding = uniform->block
                         ? glGetUniformBlockIndex(original->name, uniform->name)
                         : glGetProgramResourceIndex(original->name, GL_SHADER_STORAGE_BLOCK, uniform->name);
    if (binding != GL_INVALID_INDEX)
      (uniform->block ? glUniformBlockBinding : glShaderStorageBlockBinding)(variant->name,
                                                                             (GLuint)uniform->unit, binding);
  }
  map_free(&by_location);
}

Program *program_new_variant(const Program *original, char *const texts[PROGRAM_STAGES], bool captures) {
  GLuint variant = glCreateProgram();
  GLint count = 0, length;
  GLenum type;
  char name[1100];
  glGetProgramiv(original->name, GL_ACTIVE_ATTRIBUTES, &count);
  for (GLuint i = 0; i < (GLuint)count; i++) {
    glGetActiveAttrib(original->name, i, sizeof name, NULL, &length, &type, name);
    GLint location = glGetAttribLocation(original->name, name);
    if (location >= 0) glBindAttribLocation(variant, (GLuint)location, name);
  }
  if (captures)
    glTransformFeedbackVaryings(variant, 1, (const char *[]){"gl_Position"}, GL_INTERLEAVED_ATTRIBS);
  ProgramFailure failure = {0};
  Program *program = finish(variant, texts, &failure);
  free(failure.log);
  return program;
}

void program_free(Program *program) {
  if (!program) return;
  if (programs.in_use == program) program_use(NULL);
  glDeleteProgram(program->name);
  ARRAY_EACH (input, program->uniforms) {
    free(input->name);
    free(input->value);
    uniform_block_free(input->block);
  }
  ARRAY_EACH (input, program->attributes) free(input->name);
  ARRAY_FREE(program->uniforms);
  ARRAY_FREE(program->attributes);
  free(program);
}

void program_use(const Program *program) {
  if (program != programs.in_use) glUseProgram(program ? program->name : 0);
  programs.in_use = program;
}

void program_use_variant(Program *variant, const Program *original) {
  program_use(variant);
  if (!variant->is_paired) pair_with_original(variant, original);
  variant->is_paired = true;
  values_follow(variant, original);
}
