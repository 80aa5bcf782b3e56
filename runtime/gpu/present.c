#include "gpu/present.h"

#include "base/root.h"
#include "gpu/blit.h"
#include "gpu/pipeline.h"
#include "gpu/target.h"

// A blit would do, but llvmpipe compiles one anew at every start, where it keeps a shader on disk.
static const char FRAGMENT[] = "uniform sampler2D picture;\n"
                               "in vec2 uv;\n"
                               "out vec4 color;\n"
                               "void main() { color = vec4(texture(picture, uv).rgb, 1.0); }\n";

static Blit blit;

void present_picture(Texture *texture, int width, int height) {
  if (!blit_begin(&blit, FRAGMENT, texture)) return;
  target_bind_window();
  pipeline_apply(&(Pipeline){0}); // Mesa looks at the window's size only when some state has changed
  blit_draw((Rect){0, 0, width, height}, false);
}

static void release(void) { program_free(blit.program); }
ROOT_STATE(blit, LIFETIME_CONTEXT, release)
