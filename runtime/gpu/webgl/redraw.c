#include "gpu/webgl/redraw.h"

#include "base/root.h"
#include "gpu/blit.h"
#include "gpu/command.h"
#include "gpu/device.h"
#include "gpu/pipeline.h"

#include <glad/gl.h>

#define FRAGMENT(statement)                                                                                  \
  "uniform sampler2D source;\n"                                                                              \
  "out vec4 color;\n"                                                                                        \
  "void main() { color = texelFetch(source, ivec2(gl_FragCoord.xy), 0); " statement " }\n"

static const char *const FRAGMENTS[REDRAW_KINDS] = {FRAGMENT(""), FRAGMENT("color = vec4(color.rrr, 1.0);"),
                                                    FRAGMENT("gl_FragDepth = color.r;")};

static struct {
  Blit blits[REDRAW_KINDS];
  GLuint no_attributes, nearest;
} redrawing;

static void release(void) {
  for (int kind = 0; kind < REDRAW_KINDS; kind++) program_free(redrawing.blits[kind].program);
  if (redrawing.nearest) glDeleteSamplers(1, &redrawing.nearest);
  if (redrawing.no_attributes) glDeleteVertexArrays(1, &redrawing.no_attributes);
}
ROOT_STATE(redrawing, LIFETIME_CONTEXT, release)

// Depth that is filtered reads as nothing, even through texelFetch.
static void prepare(void) {
  glGenVertexArrays(1, &redrawing.no_attributes);
  glGenSamplers(1, &redrawing.nearest);
  glSamplerParameteri(redrawing.nearest, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
  glSamplerParameteri(redrawing.nearest, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
}

void redraw(RedrawKind kind, const Texture *texture, Rect area) {
  const Program *former = program_in_use();
  if (!blit_use(&redrawing.blits[kind], FRAGMENTS[kind])) return;
  if (!redrawing.nearest) prepare();
  GLuint unit = (GLuint)gpu_limits()->texture_units - 1;
  glActiveTexture(GL_TEXTURE0 + unit);
  glBindTexture(GL_TEXTURE_2D, texture->storage.texture);
  glBindSampler(unit, redrawing.nearest);
  glUniform1i(redrawing.blits[kind].program->uniforms.items->location, (GLint)unit);
  bool is_depth = kind == REDRAW_DEPTH;
  pipeline_apply(&(Pipeline){.blend = {.src = FACTOR_ONE, .src_alpha = FACTOR_ONE},
                             .kept_channels = is_depth ? ALL_CHANNELS : 0,
                             .depth_test = is_depth ? DEPTH_ALWAYS : DEPTH_OFF,
                             .depth_write = is_depth,
                             .viewport = area});
  glBindVertexArray(redrawing.no_attributes);
  glDrawArrays(GL_TRIANGLES, 0, 3);
  commands_resume();
  glBindSampler(unit, 0);
  program_use(former);
}
