#include "gpu/framebuffer.h"

#include "base/root.h"
#include "gpu/device.h"
#include "gpu/pipeline.h"
#include "gpu/target.h"

#include <glad/gl.h>
#include <string.h>

static struct {
  GLuint drawing_into;
  // One framebuffer serves every draw into several canvases.
  struct {
    GLuint framebuffer;
    GLuint attached[TARGET_MAX_OUTPUTS + 1]; // colours, then depth
    unsigned written;
  } several;
} framebuffers;

// WebGL always encodes for an sRGB texture. A browser's canvas is never one, but a window may be.
void framebuffer_bind(GLuint framebuffer) {
  if (framebuffer == framebuffers.drawing_into) return;
  glBindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer);
  if (gpu_limits()->is_webgl && !gpu_limits()->is_browser)
    (framebuffer ? glEnable : glDisable)(GL_FRAMEBUFFER_SRGB);
  framebuffers.drawing_into = framebuffer;
}

static void attach_layer(const Texture *texture) {
  int face = texture->storage.layer;
  if (texture_is_3d(&texture->spec)) {
    glFramebufferTextureLayer(GL_DRAW_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, texture->storage.texture, 0, face);
    return;
  }
  GLenum kind =
      texture->spec.shape == SHAPE_CUBE ? GL_TEXTURE_CUBE_MAP_POSITIVE_X + (GLenum)face : GL_TEXTURE_2D;
  glFramebufferTexture2D(GL_DRAW_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, kind, texture->storage.texture, 0);
}

GLuint framebuffer_of_texture(Texture *texture) {
  TextureStorage *storage = &texture->storage;
  if (storage->framebuffer) return storage->framebuffer;
  glGenFramebuffers(1, &storage->framebuffer);
  framebuffer_bind(storage->framebuffer);
  if (!texture->spec.is_depth) {
    attach_layer(texture);
    return storage->framebuffer;
  }
  glFramebufferTexture2D(GL_DRAW_FRAMEBUFFER, GL_DEPTH_STENCIL_ATTACHMENT, GL_TEXTURE_2D, storage->texture,
                         0);
  glDrawBuffers(1, (GLenum[]){GL_NONE});
  glBindFramebuffer(GL_READ_FRAMEBUFFER, storage->framebuffer);
  glReadBuffer(GL_NONE);
  return storage->framebuffer;
}

void framebuffer_attach_anew(Texture *texture) {
  framebuffer_bind(framebuffer_of_texture(texture));
  attach_layer(texture);
}

GLuint framebuffer_for_drawing(Texture *canvas) {
  return canvas->storage.sample_framebuffer ? canvas->storage.sample_framebuffer
                                            : framebuffer_of_texture(canvas);
}

// A saved canvas may have nothing but its samples.
GLuint framebuffer_with_picture(Texture *canvas) {
  return canvas->storage.unexpanded && canvas->storage.texture ? framebuffer_of_texture(canvas)
                                                               : framebuffer_for_drawing(canvas);
}

GLuint framebuffer_add_renderbuffer(const TextureSpec *spec, GLenum attachment, GLenum format) {
  GLuint buffer;
  glGenRenderbuffers(1, &buffer);
  glBindRenderbuffer(GL_RENDERBUFFER, buffer);
  glRenderbufferStorageMultisample(GL_RENDERBUFFER, spec->samples > 1 ? spec->samples : 0, format,
                                   spec->width, spec->height);
  glFramebufferRenderbuffer(GL_DRAW_FRAMEBUFFER, attachment, GL_RENDERBUFFER, buffer);
  return buffer;
}

void framebuffer_blit_buffers(GLuint from, Rect source, GLuint to, Rect destination, GLbitfield buffers) {
  pipeline_prepare_transfer(NULL, false, 0);
  glBindFramebuffer(GL_READ_FRAMEBUFFER, from);
  framebuffer_bind(to);
  glBlitFramebuffer(source.x, source.y, source.x + source.width, source.y + source.height, destination.x,
                    destination.y, destination.x + destination.width, destination.y + destination.height,
                    buffers, GL_NEAREST);
}

void framebuffer_blit(GLuint from, Rect source, GLuint to, Rect destination) {
  framebuffer_blit_buffers(from, source, to, destination, GL_COLOR_BUFFER_BIT);
}

static void forget_several(void) {
  if (framebuffers.drawing_into == framebuffers.several.framebuffer) framebuffer_bind(0);
  glDeleteFramebuffers(1, &framebuffers.several.framebuffer);
  memset(&framebuffers.several, 0, sizeof framebuffers.several);
}
ROOT_STATE(framebuffers, LIFETIME_CONTEXT, forget_several)

void framebuffer_delete(Texture *texture) {
  if (framebuffers.several.framebuffer && texture->spec.is_canvas) forget_several();
  TextureStorage *storage = &texture->storage;
  if (framebuffers.drawing_into == storage->framebuffer ||
      framebuffers.drawing_into == storage->sample_framebuffer)
    framebuffer_bind(0);
  glDeleteFramebuffers(2, (GLuint[]){storage->framebuffer, storage->sample_framebuffer});
  glDeleteRenderbuffers(2, (GLuint[]){storage->sample_buffer, storage->depth_buffer});
}

static void attach_several(Texture *const *canvases, int count) {
  glGenFramebuffers(1, &framebuffers.several.framebuffer);
  framebuffer_bind(framebuffers.several.framebuffer);
  for (int i = 0; i < count; i++) {
    const TextureStorage *storage = &canvases[i]->storage;
    GLenum output = GL_COLOR_ATTACHMENT0 + (GLenum)i;
    if (storage->sample_buffer)
      glFramebufferRenderbuffer(GL_DRAW_FRAMEBUFFER, output, GL_RENDERBUFFER, storage->sample_buffer);
    else
      glFramebufferTexture2D(GL_DRAW_FRAMEBUFFER, output, GL_TEXTURE_2D, storage->texture, 0);
  }
  glFramebufferRenderbuffer(GL_DRAW_FRAMEBUFFER, GL_DEPTH_STENCIL_ATTACHMENT, GL_RENDERBUFFER,
                            canvases[0]->storage.depth_buffer);
}

static void choose_outputs(int count, unsigned written) {
  GLenum outputs[TARGET_MAX_OUTPUTS];
  for (int i = 0; i < count; i++) outputs[i] = written >> i & 1 ? GL_COLOR_ATTACHMENT0 + (GLenum)i : GL_NONE;
  glDrawBuffers(count, outputs);
  framebuffers.several.written = written;
}

void framebuffer_bind_several(Texture *const *canvases, int count, unsigned written) {
  GLuint wanted[TARGET_MAX_OUTPUTS + 1] = {[TARGET_MAX_OUTPUTS] = canvases[0]->storage.depth_buffer};
  for (int i = 0; i < count; i++) wanted[i] = canvases[i]->storage.texture;
  bool is_new = memcmp(wanted, framebuffers.several.attached, sizeof wanted) != 0;
  if (is_new) {
    forget_several();
    attach_several(canvases, count);
    memcpy(framebuffers.several.attached, wanted, sizeof wanted);
  }
  framebuffer_bind(framebuffers.several.framebuffer);
  if (is_new || written != framebuffers.several.written) choose_outputs(count, written);
}
