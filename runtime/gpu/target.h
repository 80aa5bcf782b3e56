// Framebuffers: drawing into, clearing and copying textures, with their multisampling and depth.
#pragma once

#include "gpu/texture.h"

enum { TARGET_MAX_OUTPUTS = 8 }; // as OpenGL 3.3 promises

// Makes a new texture's framebuffers and zeroes it.
bool target_create(Texture *texture, Error *error);
// The part of that which gives a multisampled canvas its samples.
void target_add_samples(Texture *canvas);
void target_destroy(Texture *texture);

// Chooses the face of a cube map, or the layer of a volume, that is drawn into and read.
void target_select_face(Texture *cube, int face);
void target_bind_for_drawing(Texture *canvas, bool needs_depth);
// Different canvases with one size and number of samples. The depth is the first one's.
// `written` has a bit for each that the shader writes; OpenGL would leave the others undefined.
void target_bind_several(Texture *const *canvases, int count, unsigned written, bool needs_depth);
void target_bind_for_reading(Texture *texture);
// A texture that shows the depth of a canvas that may have one. The caller owns the reference.
Texture *target_depth_of(Texture *canvas, Error *error);
// Brings a multisampled canvas's texture, or a depth texture, up to date.
void target_resolve(Texture *texture);
// Follows a direct write to the texture, so that samples and mipmaps agree with it.
void target_texture_changed(Texture *texture, Rect rect);

// Clears depth, and the colour too unless it is NULL. `scissor` may be NULL.
void target_clear(Texture *canvas, const float color[4], const Rect *scissor);
// Copies as much of `area` as lies inside both textures to x, y. They must be different textures.
void target_copy(Texture *from, Rect area, Texture *to, int x, int y);
// Copies every layer and sample, and the depth, between two textures that have one spec.
void target_copy_exactly(Texture *from, Texture *to);
// Exchanges the pictures of two canvases with one size and format and no multisampling. Each keeps its depth.
void target_swap_colors(Texture *a, Texture *b);
// A copy of its picture, which it owns and reuses; NULL if there is no memory for one.
Texture *target_duplicate(Texture *texture);
// What a draw into `canvas` must sample in its place; NULL if there is no memory for that.
Texture *target_snapshot(Texture *canvas);
// Gives a canvas of the same size the depth of another, if that has any.
void target_match_depth(Texture *copy, Texture *canvas);
// Makes `depth`, or a new texture where that is NULL, an uncharged copy of a canvas's depth buffer.
bool target_copy_depth(Texture *canvas, Texture **depth);

void target_bind_window(void);
