// Linking desktop GLSL for WebGL 2.
#include "base/text.h"
#include "glsl/es/es.h"
#include "gpu/device.h"
#include "gpu/program_private.h"

#include <glad/gl.h>

static void initialise(const Program *program, const GlslInitialValue *initial) {
  ARRAY_EACH (uniform, program->uniforms)
    if (uniform->value && strcmp(uniform->name, initial->name) == 0)
      value_initialise(uniform, initial->numbers, initial->count);
}

static Program *link_translation(GLuint name, char *const texts[PROGRAM_STAGES], ProgramFailure *failure) {
  GlslEsStage stages[] = {glsl_to_es(texts[GLSL_VERTEX], GLSL_VERTEX, 0),
                          glsl_to_es(texts[GLSL_FRAGMENT], GLSL_FRAGMENT, 0)};
  unsigned shared_locations = stages[GLSL_VERTEX].locations & stages[GLSL_FRAGMENT].locations;
  for (GlslStage stage = GLSL_VERTEX; shared_locations && stage <= GLSL_FRAGMENT; stage++) {
    glsl_es_free(stages + stage);
    stages[stage] = glsl_to_es(texts[stage], stage, shared_locations);
  }
  int refused = stages[GLSL_VERTEX].refusal ? GLSL_VERTEX : GLSL_FRAGMENT;
  Program *program = NULL;
  if (stages[refused].refusal) {
    *failure = (ProgramFailure){refused, string_copy(stages[refused].refusal)};
    glDeleteProgram(name);
  } else {
    program = program_link(name, (char *[PROGRAM_STAGES]){stages[0].text, stages[1].text}, failure);
  }
  if (program) program->outputs = stages[GLSL_FRAGMENT].outputs;
  for (GlslEsStage *stage = stages; stage < stages + COUNT_OF(stages); stage++) {
    for (size_t i = 0; program && i < stage->initial_values.count; i++)
      initialise(program, stage->initial_values.items + i);
    glsl_es_free(stage);
  }
  return program;
}

// `version` takes the place of each text's first line, unless it is NULL.
static bool builds_on_desktop(char *const texts[PROGRAM_STAGES], const char *version,
                              ProgramFailure *failure) {
  char *own[PROGRAM_STAGES] = {0};
  for (int i = GLSL_VERTEX; i <= GLSL_FRAGMENT; i++)
    own[i] =
        string_format("%s%s", version ? version : "", texts[i] + (version ? strcspn(texts[i], "\n") : 0));
  GLuint program = glCreateProgram();
  bool builds = program_build(program, own, failure);
  glDeleteProgram(program);
  free(own[GLSL_VERTEX]);
  free(own[GLSL_FRAGMENT]);
  return builds;
}

// A desktop driver that stands in for WebGL can tell a mistake from a limit.
static void explain_refusal(char *const texts[PROGRAM_STAGES], ProgramFailure *failure) {
  ProgramFailure mistake = {0}, as_newer = {0};
  char *log = failure->log;
  GLint major = 0, minor = 0;
  glGetIntegerv(GL_MAJOR_VERSION, &major);
  glGetIntegerv(GL_MINOR_VERSION, &minor);
  char *newest = string_format("#version %d%d0 core", major, minor);
  if (builds_on_desktop(texts, NULL, &mistake) || builds_on_desktop(texts, newest, &as_newer)) {
    const char *list = strstr(log, "; candidates are:\n");
    size_t length = strcspn(log, "\n");
    if (list && list < log + length) length = (size_t)(list - log);
    failure->log = string_format(
        "%.*s; WebGL 2 allows only what GLSL ES 3.00 does, so write this another way", (int)length, log);
    free(mistake.log);
  } else {
    *failure = mistake;
  }
  free(newest);
  free(as_newer.log);
  free(log);
}

Program *webgl_link(unsigned name, char *const texts[PROGRAM_STAGES], ProgramFailure *failure) {
  Program *program = link_translation(name, texts, failure);
  if (!program && !gpu_limits()->is_browser && !gpu_blames_webgl(failure->log))
    explain_refusal(texts, failure);
  return program;
}
