#include "gpu/blit.h"

#include "base/log.h"
#include "base/text.h"
#include "gpu/command.h"
#include "gpu/pipeline.h"

#define VERSION "#version 330 core\n"

static const char VERTEX[] = VERSION "out vec2 uv;\n"
                                     "void main() {\n"
                                     "  uv = 2.0 * vec2(gl_VertexID & 1, gl_VertexID >> 1);\n"
                                     "  gl_Position = vec4(2.0 * uv - 1.0, 0.0, 1.0);\n"
                                     "}\n";

static void compile(Blit *blit, const char *source) {
  char *fragment = string_format(VERSION "%s", source);
  ProgramFailure failure = {0};
  blit->program = program_new((char *[PROGRAM_STAGES]){(char *)VERTEX, fragment}, &failure);
  blit->was_compiled = true;
  if (!blit->program) log_warning("", 0, "the driver refused a built-in shader: %s", failure.log);
  free(failure.log);
  free(fragment);
}

bool blit_use(Blit *blit, const char *fragment) {
  if (!blit->was_compiled) compile(blit, fragment);
  if (blit->program) program_use(blit->program);
  return blit->program != NULL;
}

bool blit_begin(Blit *blit, const char *fragment, Texture *texture) {
  if (!blit_use(blit, fragment)) return false;
  texture_bind(texture, 0, SHAPE_FLAT, (Sampling){.overrides = true, .filter = FILTER_NEAREST});
  return true;
}

void blit_draw(Rect area, bool srgb) {
  pipeline_apply(&(Pipeline){.blend = {.src = FACTOR_ONE, .src_alpha = FACTOR_ONE},
                             .viewport = area,
                             .line_width = 1,
                             .point_size = 1,
                             .srgb = srgb});
  command_end_feeding();
  command_draw(&(DrawRange){.count = 3, .instances = 1});
}
