// Drawing into, clearing and copying textures, with their multisampling, depth and stencil.
#pragma once

#include "gpu/texture.h"

enum { TARGET_MAX_OUTPUTS = 8 }; // as OpenGL 3.3 promises

// Makes a new texture's framebuffers and zeroes it.
bool target_create(Texture *texture, Error *error);
// The part of that which gives a multisampled canvas its samples.
void target_add_samples(Texture *canvas);
void target_destroy(Texture *texture);

// Chooses the layer, or the face of a cube map, that is drawn into and read. A flat texture has only layer 0.
void target_select_layer(Texture *texture, int layer);
// While each pixel's samples are alike, as after a clear, a multisampled canvas is drawn into as if it had
// one. This comes before a draw that may tell a pixel's samples apart.
void target_expand(Texture *canvas);
// This comes before one that gives all of each pixel's samples the same new colour.
void target_collapse(Texture *canvas);
// `needs_depth` is for the stencil too, which shares the depth's buffer.
void target_bind_for_drawing(Texture *canvas, bool needs_depth);
// The same for a draw that stays within a part of the canvas, which may save work. The part may be empty.
void target_bind_for_drawing_in(Texture *canvas, Rect area, bool needs_depth);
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

// Copies the stencil, and perhaps the depth, to the same place in a canvas of one sample, and binds that.
// `from` must have been drawn into under a test.
void target_copy_tests(Texture *from, Texture *to, Rect area, bool with_depth);

// All zeros clears the depth and the stencil, everywhere.
typedef struct {
  const float *color;  // NULL keeps it
  const Rect *scissor; // may be NULL
  unsigned kept_channels;
  bool keeps_depth, keeps_stencil;
  int stencil;
} Clear;

void target_clear(Texture *canvas, const Clear *clear);
// Copies as much of `area` as lies inside both textures to x, y. They must be different textures.
void target_copy(Texture *from, Rect area, Texture *to, int x, int y);
// Copies every layer and sample, and the depth and stencil, between two textures that have one spec.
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
// Comes before control goes back to a browser.
void target_unbind(void);
