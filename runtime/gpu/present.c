#include "gpu/present.h"

#include "base/log.h"
#include "gpu/command.h"
#include "gpu/pipeline.h"
#include "gpu/target.h"

// A blit would do, but llvmpipe compiles one anew at every start, where it keeps a shader on disk.
static char *const STAGES[PROGRAM_STAGES] = {
    "#version 330 core\n"
    "out vec2 uv;\n"
    "void main() {\n"
    "  uv = 2.0 * vec2(gl_VertexID & 1, gl_VertexID >> 1);\n"
    "  gl_Position = vec4(2.0 * uv - 1.0, 0.0, 1.0);\n"
    "}\n",
    "#version 330 core\n"
    "uniform sampler2D picture;\n"
    "in vec2 uv;\n"
    "out vec4 color;\n"
    "void main() { color = vec4(texture(picture, uv).rgb, 1.0); }\n"};

static Program *program;

void present_picture(Texture *texture, int width, int height) {
  ProgramFailure failure = {0};
  if (!program) program = program_new(STAGES, &failure);
  if (!program) log_warning("", 0, "the driver refused the window's shader: %s", failure.log);
  free(failure.log);
  if (!program) return;
  texture_bind(texture, 0, SHAPE_FLAT, (Sampling){.overrides = true, .filter = FILTER_NEAREST});
  program_use(program);
  target_bind_window();
  pipeline_apply(&(Pipeline){0}); // Mesa looks at the window's size only when some state has changed
  pipeline_apply(&(Pipeline){.blend = {.src = FACTOR_ONE, .src_alpha = FACTOR_ONE},
                             .viewport = {0, 0, width, height},
                             .line_width = 1,
                             .point_size = 1});
  command_draw(&(DrawRange){PRIMITIVE_TRIANGLES, NULL, 0, 3, 1, 0});
}

void present_close(void) {
  program_free(program);
  program = NULL;
}
