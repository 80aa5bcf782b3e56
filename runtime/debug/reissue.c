#include "debug/reissue.h"

#include "gpu/blend.h"
#include "gpu/target.h"

bool reissue_fit_canvas(Texture **canvas, int width, int height, bool exactly, Error *error) {
  TextureSpec old = *canvas ? (*canvas)->spec : (TextureSpec){0};
  TextureSpec spec = {.width = old.width > width && !exactly ? old.width : width,
                      .height = old.height > height && !exactly ? old.height : height,
                      .format = FORMAT_RGBA32F,
                      .is_canvas = true,
                      .is_uncharged = true};
  if (spec.width == old.width && spec.height == old.height) return true;
  object_drop(*canvas);
  *canvas = texture_new(&spec, NULL, format_layout(spec.format), error);
  return *canvas != NULL;
}

void reissue_clear(Texture *canvas, Rect area) {
  static const float UNTOUCHED[] = {REISSUE_UNTOUCHED, REISSUE_UNTOUCHED, REISSUE_UNTOUCHED,
                                    REISSUE_UNTOUCHED};
  target_clear(canvas, &(Clear){UNTOUCHED, .scissor = &area});
}

Pipeline reissue_pipeline(const Pipeline *pipeline) {
  Pipeline plain = *pipeline;
  plain.blend = blend_factors(BLEND_NONE);
  plain.depth_test = DEPTH_OFF;
  plain.stencil = (Stencil){0};
  plain.kept_channels = 0;
  plain.srgb = false;
  return plain;
}
