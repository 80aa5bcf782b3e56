#include "gpu/premultiply.h"

#include "gpu/cover.h"
#include "gpu/target.h"

static Cover cover = {.fragment = "uniform sampler2D straight;\n"
                                  "out vec4 color;\n"
                                  "void main() {\n"
                                  "  color = texelFetch(straight, ivec2(gl_FragCoord.xy), 0);\n"
                                  "  color.rgb *= color.a;\n"
                                  "}\n"};

void premultiply_into(Texture *canvas, Texture *straight, Rect area) {
  if (!cover_begin(&cover, straight)) return;
  target_bind_for_drawing(canvas, false);
  cover_draw(area, canvas->spec.srgb);
}

void premultiply_close(void) { cover_close(&cover); }
