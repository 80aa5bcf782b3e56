// What the GLSL tests share: a scratch folder, sources made from strings, and a real driver.
#pragma once

#include "base/path.h"
#include "base/text.h"
#include "glsl/rewrite/rewrite.h"

#define GL_GLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/gl.h>
#include <ftw.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>

#include <cmocka.h>

static const char VERTEX_SHADER[] =
    "attribute vec4 a_position; varying vec2 v_uv;\n"
    "void main() { v_uv = a_position.xy * 0.5 + 0.5; gl_Position = a_position; }";

static char scratch[] = "/tmp/luster glsl é XXXXXX";
static EGLDisplay display;
static EGLContext context;

static inline int set_up(void **state) {
  (void)state;
  display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, NULL);
  if (!mkdtemp(scratch) || !eglInitialize(display, NULL, NULL) || !eglBindAPI(EGL_OPENGL_API)) return 1;
  const EGLint wanted[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 3, EGL_NONE};
  context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, wanted);
  return !context || !eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context);
}

static inline int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
  (void)status, (void)kind, (void)walk;
  return remove(path);
}

static inline int tear_down(void **state) {
  (void)state;
  // No eglTerminate: once Mesa is unloaded, what it keeps in globals looks like a leak.
  eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
  eglDestroyContext(display, context);
  return nftw(scratch, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

// The result lasts for the next few calls.
static inline const char *in_scratch(const char *name) {
  static char paths[8][256];
  static size_t next;
  char *path = paths[next++ % COUNT_OF(paths)];
  snprintf(path, sizeof paths[0], "%s/%s", scratch, name);
  return path;
}

static inline const char *save(const char *name, const char *text) {
  Error error;
  const char *path = in_scratch(name);
  assert_true(file_write(path, text, strlen(text), &error));
  return path;
}

static inline GlslSource *source_from(const char *text) {
  if (!text) return NULL;
  Error error;
  GlslSource *source = glsl_new(NULL);
  if (!glsl_add_text(source, text, in_scratch("main.glsl"), 1, NULL, &error)) fail_msg("%s", error.message);
  return source;
}

static inline void assert_contains(const char *text, const char *part) {
  if (!strstr(text, part)) fail_msg("'%s' is not in:\n%s", part, text);
}

// Links the two at their first version, and frees them. Returns 0 and fills `error` on failure.
static inline GLuint link_sources(GlslSource *vertex, GlslSource *fragment, Error *error) {
  GlslSource *stages[GLSL_STAGES] = {vertex, fragment};
  GlslVersion versions[GLSL_MAX_VERSIONS];
  char *texts[GLSL_STAGES], log[4096];
  glsl_versions(stages, 450, versions);
  glsl_emit(stages, versions[0], GLSL_AS_BROWSERS | GLSL_HIDE_ZERO_DIVISORS, (GlslInjections){0}, texts);
  GLuint program = glCreateProgram();
  GLint fine = GL_TRUE;
  for (int stage = GLSL_VERTEX; fine && stage <= GLSL_FRAGMENT; stage++) {
    GLuint shader = glCreateShader(stage == GLSL_VERTEX ? GL_VERTEX_SHADER : GL_FRAGMENT_SHADER);
    glShaderSource(shader, 1, (const char *const *)&texts[stage], NULL);
    glCompileShader(shader);
    glGetShaderiv(shader, GL_COMPILE_STATUS, &fine);
    glGetShaderInfoLog(shader, sizeof log, NULL, log);
    if (!fine) glsl_explain(stages[stage], log, error);
    glAttachShader(program, shader);
    glDeleteShader(shader);
  }
  if (fine) {
    glBindAttribLocation(program, 0, "a_position");
    glLinkProgram(program);
    glGetProgramiv(program, GL_LINK_STATUS, &fine);
    glGetProgramInfoLog(program, sizeof log, NULL, log);
    if (!fine) glsl_explain(fragment, log, error);
  }
  for (int stage = 0; stage < 3; stage++) {
    free(texts[stage]);
    glsl_free(stages[stage]);
  }
  if (!fine) glDeleteProgram(program);
  return fine ? program : 0;
}
