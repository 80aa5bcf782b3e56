#include "render/resize.h"

#include "gpu/alpha.h"
#include "gpu/target.h"
#include "render/pixels.h"

static int greater(int a, int b) { return a > b ? a : b; }

static void copy(Texture *from, Texture *to, Corner corner) {
  pixels_copy(from, texture_rect(from), to, 0,
              corner == CORNER_TOP_LEFT ? 0 : to->spec.height - from->spec.height);
}

static bool fits(const Texture *picture, const Texture *frame) {
  return !picture || (picture->spec.width <= frame->spec.width && picture->spec.height <= frame->spec.height);
}

// NULL if there is no memory for it. Where neither picture reaches, it has the background of `fresh`.
static Texture *make_uncropped(Texture *old, Texture *fresh, Corner corner) {
  Texture *earlier = old->uncropped;
  if (earlier && fits(old, earlier)) {
    copy(old, earlier, corner);
    return object_retain(earlier);
  }
  TextureSpec spec = {.width = greater(old->spec.width, earlier ? earlier->spec.width : 0),
                      .height = greater(old->spec.height, earlier ? earlier->spec.height : 0),
                      .format = old->spec.format,
                      .srgb = old->spec.srgb,
                      .is_canvas = true,
                      .is_shown_opaque = old->spec.is_shown_opaque};
  Error ignored;
  Texture *whole = texture_new(&spec, NULL, format_layout(spec.format), &ignored);
  if (!whole) return NULL;
  if (fresh->spec.is_shown_opaque) pixels_fill(whole, (float[]){0, 0, 0, 1}, false, NULL);
  if (earlier) copy(earlier, whole, corner);
  copy(old, whole, corner);
  return whole;
}

void resize_carry_over(Texture *old, Texture *fresh, Corner corner) {
  if (old->uncropped) copy(old->uncropped, fresh, corner);
  copy(old, fresh, corner);
  fresh->has_additive_color |= old->has_additive_color;
  if ((fits(old, fresh) && fits(old->uncropped, fresh)) || (alpha_of(old) == ALPHA_BLANK && !old->uncropped))
    return;
  object_drop(fresh->uncropped);
  fresh->uncropped = make_uncropped(old, fresh, corner);
}
