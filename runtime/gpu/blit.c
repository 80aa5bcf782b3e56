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

static void compile(Cover *cover, const char *source) {
  char *fragment = string_format(VERSION "%s", source);
  ProgramFailure failure = {0};
  cover->program = program_new((char *[PROGRAM_STAGES]){(char *)VERTEX, fragment}, &failure);
  cover->was_compiled = true;
  if (!cover->program) log_warning("", 0, "the driver refused a built-in shader: %s", failure.log);
  free(failure.log);
  free(fragment);
}

bool cover_begin(Cover *cover, const char *fragment, Texture *texture) {
  if (!cover->was_compiled) compile(cover, fragment);
  if (!cover->program) return false;
  texture_bind(texture, 0, SHAPE_FLAT, (Sampling){.overrides = true, .filter = FILTER_NEAREST});
  program_use(cover->program);
  return true;
}

void cover_draw(Rect area, bool srgb) {
  pipeline_apply(&(Pipeline){.blend = {.src = FACTOR_ONE, .src_alpha = FACTOR_ONE},
                             .viewport = area,
                             .line_width = 1,
                             .point_size = 1,
                             .srgb = srgb});
  command_draw(&(DrawRange){PRIMITIVE_TRIANGLES, NULL, 0, 3, 1, 0});
}
