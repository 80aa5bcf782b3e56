// Keeps track of whether a texture's colour is straight or premultiplied by its alpha.
//
// A texture always stores exactly what was written, since a shader may read it as data. Where some of that
// is straight and some premultiplied, a premultiplied copy gets every write too, and is what is shown.
#pragma once

#include "gpu/texture.h"

// What it holds, once the draws that wait in a batch are done.
Alpha alpha_of(const Texture *texture);

// Call it before a write of such pixels, which `replaces_all` or may leave some as they were. Returns the
// premultiplied copy if that needs the same write, or else NULL.
Texture *alpha_before_write(Texture *texture, Alpha written, bool replaces_all);
// For a write that cannot be repeated. Where the forms would be mixed, all is taken to be premultiplied.
void alpha_before_single_write(Texture *texture, Alpha written, bool replaces_all);

// The texture itself where that holds premultiplied colour, or else an up-to-date copy that it owns. NULL if
// there is no memory for one. With `is_precise` a faint texel keeps more of its colour than 8 bits would.
Texture *alpha_premultiplied(Texture *texture, bool is_precise);
// Makes the premultiplied copy, unless it is there already with this format and these samples. May be NULL.
Texture *alpha_make_copy(Texture *texture, Format format, int samples);
// Makes the texture itself hold premultiplied colour.
void alpha_premultiply(Texture *texture);

// What these pixels are, if their colour is straight.
Alpha alpha_of_pixels(const void *pixels, size_t count, PixelLayout layout);

// Whether the colour is stored apart from the alpha, anywhere in it. Only shaders read a texture that has
// layers, so that is left as it is stored.
static inline bool alpha_has_straight(const Texture *texture) {
  Alpha alpha = alpha_of(texture);
  return (alpha == ALPHA_STRAIGHT || alpha == ALPHA_MIXED) && texture->spec.shape == SHAPE_FLAT;
}

// Whether any of its pixels are.
static inline bool alpha_holds_premultiplied(const Texture *texture) {
  return texture->storage.alpha == ALPHA_PREMULTIPLIED || texture->storage.alpha == ALPHA_MIXED;
}
