// OpenGL's framebuffer objects, and which one is bound. Only target.c uses them, and it decides what they
// hold.
#pragma once

#include "gpu/texture.h"

// For drawing. 0 is the window's.
void framebuffer_bind(unsigned framebuffer);
// Binds one that has all of their pictures, and the first one's depth.
void framebuffer_bind_several(Texture *const *canvases, int count, unsigned written);

// It is made when first needed.
unsigned framebuffer_of_texture(Texture *texture);
// That of the samples, if there are any. It is the one that has the depth.
unsigned framebuffer_for_drawing(Texture *canvas);
// Whichever of those two holds the picture now.
unsigned framebuffer_with_picture(Texture *canvas);
// Follows a change of the texture's layer or storage.
void framebuffer_attach_anew(Texture *texture);
// Attaches it to the bound framebuffer.
unsigned framebuffer_add_renderbuffer(const TextureSpec *spec, unsigned attachment, unsigned format);
// Deletes all of a texture's, with their renderbuffers.
void framebuffer_delete(Texture *texture);

// The first copies only colours.
void framebuffer_blit(unsigned from, Rect source, unsigned to, Rect destination);
void framebuffer_blit_buffers(unsigned from, Rect source, unsigned to, Rect destination, unsigned buffers);
