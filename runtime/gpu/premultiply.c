#include "gpu/premultiply.h"

#include "base/root.h"
#include "gpu/blit.h"
#include "gpu/target.h"

static const char FRAGMENT[] = "uniform sampler2D straight;\n"
                               "out vec4 color;\n"
                               "void main() {\n"
                               "  color = texelFetch(straight, ivec2(gl_FragCoord.xy), 0);\n"
                               "  color.rgb *= color.a;\n"
                               "}\n";

static Blit blit;

void premultiply_into(Texture *canvas, Texture *straight, Rect area) {
  if (!blit_begin(&blit, FRAGMENT, straight)) return;
  target_bind_for_drawing(canvas, false);
  blit_draw(area, canvas->spec.srgb);
}

static void release(void) { program_free(blit.program); }
ROOT_STATE(blit, LIFETIME_CONTEXT, release)
