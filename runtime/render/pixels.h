// Clearing, writing, copying, reading and saving a texture's pixels, in order with the draws around them.
// Rectangles here start at the top left, and rows in memory at the top.
#pragma once

#include "formats/image/image.h"
#include "gpu/target.h"

#include <stdint.h>

// The caller owns the reference. `pixels` may be NULL.
Texture *pixels_new_texture(const TextureSpec *spec, const void *pixels, PixelLayout layout, Error *error);
// The rectangle must lie inside the texture.
void pixels_write(Texture *texture, int layer, Rect rect, const void *pixels, PixelLayout layout);
// The stored value of a pixel that lies inside the texture.
void pixels_get(Texture *texture, int layer, int x, int y, float color[4]);
// Copies as much of `area` as both hold, to another texture. Draws that are waiting are left to the caller.
void pixels_copy(Texture *source, Rect area, Texture *texture, int x, int y);
// Does so from the current target.
void pixels_capture(Texture *texture, Rect area, int x, int y);
// Fills the colour and clears the depth, inside the scissor unless that is NULL. `color` is straight, and is
// stored premultiplied unless it `stays_straight`.
void pixels_fill(Texture *canvas, const float color[4], bool stays_straight, const Rect *scissor);
// Clears the current target's colour, depth and stencil, inside the scissor and the colour mask.
void pixels_clear(const float color[4]);
// For a clear that has no colour.
void pixels_clear_buffers(Texture *canvas, const Clear *clear);
// Gives `count` pixels of the screen, as 8-bit RGBA, straight alpha. Any thread may call it.
void pixels_straighten(uint8_t *straight, const uint8_t *premultiplied, size_t count,
                       bool has_additive_color);
// Both give straight alpha, or with `opaque` the picture as it looks over black.
Image pixels_to_image(Texture *texture, bool opaque);
bool pixels_save(Texture *texture, const char *path, bool opaque, Error *error);
