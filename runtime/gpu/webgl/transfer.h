// Moving pixels between memory and textures. A desktop driver converts between any two layouts, but WebGL
// takes one for each format, so there they are converted here.
#pragma once

#include "gpu/texture.h"

// WebGL has no swizzles, so a mask has all four channels. Without RGBA16, floats stand in.
Format stored_format(const TextureSpec *spec);
// Some phones filter no 32-bit floats, and would read such a texture as black.
bool can_be_filtered(const TextureSpec *spec);
// Points `pixels`, which may be NULL, and `layout` at a form that the driver takes. The caller frees the
// result.
void *ready_upload(const TextureSpec *spec, const void **pixels, PixelLayout *layout, size_t count);
// Reads from the framebuffer that is bound for reading, whose texture has that spec.
void read_bound_pixels(const TextureSpec *spec, Rect rect, void *pixels, PixelLayout layout);
