#include "gpu/target.h"

#include "base/memory.h"
#include "base/root.h"
#include "gpu/device.h"
#include "gpu/pipeline.h"
#include "gpu/webgl/redraw.h"
#include "gpu/webgl/transfer.h"

#include <glad/gl.h>
#include <string.h>

static struct {
  GLuint drawing_into;
  unsigned long draws;
  // One framebuffer serves every draw into several canvases.
  struct {
    GLuint framebuffer;
    GLuint attached[TARGET_MAX_OUTPUTS + 1]; // colours, then depth
    unsigned written;
  } several;
} targets;

// WebGL always encodes for an sRGB texture. A browser's canvas is never one, but a window may be.
static void bind_draw(GLuint framebuffer) {
  if (framebuffer == targets.drawing_into) return;
  glBindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer);
  if (gpu_limits()->is_webgl && !gpu_limits()->is_browser)
    (framebuffer ? glEnable : glDisable)(GL_FRAMEBUFFER_SRGB);
  targets.drawing_into = framebuffer;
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

static GLuint texture_framebuffer(Texture *texture) {
  TextureStorage *storage = &texture->storage;
  if (storage->framebuffer) return storage->framebuffer;
  glGenFramebuffers(1, &storage->framebuffer);
  bind_draw(storage->framebuffer);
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

static void attach_anew(Texture *texture) {
  bind_draw(texture_framebuffer(texture));
  attach_layer(texture);
}

void target_select_layer(Texture *texture, int layer) {
  if (layer == texture->storage.layer) return;
  texture->storage.layer = layer;
  attach_anew(texture);
}

static GLuint drawing_framebuffer(Texture *canvas) {
  return canvas->storage.sample_framebuffer ? canvas->storage.sample_framebuffer
                                            : texture_framebuffer(canvas);
}

// A saved canvas may have nothing but its samples.
static GLuint picture_framebuffer(Texture *canvas) {
  return canvas->storage.unexpanded && canvas->storage.texture ? texture_framebuffer(canvas)
                                                               : drawing_framebuffer(canvas);
}

static GLuint attach_renderbuffer(const TextureSpec *spec, GLenum attachment, GLenum format) {
  GLuint buffer;
  glGenRenderbuffers(1, &buffer);
  glBindRenderbuffer(GL_RENDERBUFFER, buffer);
  glRenderbufferStorageMultisample(GL_RENDERBUFFER, spec->samples > 1 ? spec->samples : 0, format,
                                   spec->width, spec->height);
  glFramebufferRenderbuffer(GL_DRAW_FRAMEBUFFER, attachment, GL_RENDERBUFFER, buffer);
  return buffer;
}

static void blit_buffers(GLuint from, Rect source, GLuint to, Rect destination, GLbitfield buffers) {
  pipeline_prepare_transfer(NULL, false, 0);
  glBindFramebuffer(GL_READ_FRAMEBUFFER, from);
  bind_draw(to);
  glBlitFramebuffer(source.x, source.y, source.x + source.width, source.y + source.height, destination.x,
                    destination.y, destination.x + destination.width, destination.y + destination.height,
                    buffers, GL_NEAREST);
}

static void blit(GLuint from, Rect source, GLuint to, Rect destination) {
  blit_buffers(from, source, to, destination, GL_COLOR_BUFFER_BIT);
}

// WebGL cannot blit into samples.
static void copy_to_samples(Texture *canvas, Rect area) {
  if (gpu_limits()->is_webgl) {
    bind_draw(canvas->storage.sample_framebuffer);
    redraw(REDRAW_COLOR, canvas, area);
  } else {
    blit(texture_framebuffer(canvas), area, canvas->storage.sample_framebuffer, area);
  }
}

static void clear_color(const Texture *canvas, GLuint framebuffer, const Clear *clear) {
  bind_draw(framebuffer);
  pipeline_prepare_transfer(clear->scissor, canvas->spec.srgb, clear->kept_channels);
  glClearBufferfv(GL_COLOR, 0, clear->color);
}

static void clear_tests(Texture *canvas, const Clear *clear) {
  TextureStorage *storage = &canvas->storage;
  if (!storage->depth_buffer || storage->has_blank_tests) return;
  storage->has_blank_tests =
      !clear->scissor && !clear->keeps_depth && !clear->keeps_stencil && !clear->stencil;
  bind_draw(drawing_framebuffer(canvas));
  pipeline_prepare_transfer(clear->scissor, canvas->spec.srgb, clear->kept_channels);
  if (!clear->keeps_depth && !clear->keeps_stencil)
    glClearBufferfi(GL_DEPTH_STENCIL, 0, 1, clear->stencil);
  else if (!clear->keeps_depth)
    glClearBufferfv(GL_DEPTH, 0, (GLfloat[]){1});
  else if (!clear->keeps_stencil)
    glClearBufferiv(GL_STENCIL, 0, &clear->stencil);
}

static Rect enclose(Rect a, Rect b) {
  if (a.width == 0 || b.width == 0) return a.width ? a : b;
  int left = a.x < b.x ? a.x : b.x, right = a.x + a.width > b.x + b.width ? a.x + a.width : b.x + b.width;
  int bottom = a.y < b.y ? a.y : b.y, top = a.y + a.height > b.y + b.height ? a.y + a.height : b.y + b.height;
  return (Rect){left, bottom, right - left, top - bottom};
}

static void note_drawing(Texture *canvas, Rect area) {
  TextureStorage *storage = &canvas->storage;
  storage->unresolved = canvas->spec.samples > 1 && !storage->unexpanded;
  storage->drawn = enclose(storage->drawn, area);
  storage->stale_mipmaps = true;
  storage->stale_premultiplied = texture_rect(canvas);
  canvas->version = ++targets.draws;
}

static void fill(Texture *canvas, const Clear *clear) {
  TextureStorage *storage = &canvas->storage;
  bool collapses = canvas->spec.samples > 1 && !clear->scissor && !clear->kept_channels;
  storage->unexpanded |= collapses;
  clear_color(canvas, picture_framebuffer(canvas), clear);
  note_drawing(canvas, texture_rect(canvas));
  if (!collapses) return;
  storage->drawn = (Rect){0};
  memcpy(storage->fill, clear->color, sizeof storage->fill);
}

void target_add_samples(Texture *canvas) {
  const TextureSpec *spec = &canvas->spec;
  TextureStorage *storage = &canvas->storage;
  glGenFramebuffers(1, &storage->sample_framebuffer);
  bind_draw(storage->sample_framebuffer);
  storage->sample_buffer =
      attach_renderbuffer(spec, GL_COLOR_ATTACHMENT0, format_gl(stored_format(spec), spec->srgb));
}

bool target_create(Texture *texture, Error *error) {
  const TextureSpec *spec = &texture->spec;
  if (spec->samples > 1) target_add_samples(texture);
  bind_draw(drawing_framebuffer(texture));
  if (!gpu_check(error)) return false;
  if (glCheckFramebufferStatus(GL_DRAW_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE)
    return error_set(error, "this driver cannot draw into '%s' with %d samples", FORMAT_NAMES[spec->format],
                     spec->samples);
  for (int layer = (int)texture_layers(spec); layer-- > 0;) {
    target_select_layer(texture, layer);
    fill(texture, &(Clear){.color = (float[4]){0}});
  }
  return true;
}

static void forget_several(void) {
  if (targets.drawing_into == targets.several.framebuffer) bind_draw(0);
  glDeleteFramebuffers(1, &targets.several.framebuffer);
  memset(&targets.several, 0, sizeof targets.several);
}

void target_destroy(Texture *texture) {
  if (targets.several.framebuffer && texture->spec.is_canvas) forget_several();
  TextureStorage *storage = &texture->storage;
  if (targets.drawing_into == storage->framebuffer || targets.drawing_into == storage->sample_framebuffer)
    bind_draw(0);
  glDeleteFramebuffers(2, (GLuint[]){storage->framebuffer, storage->sample_framebuffer});
  glDeleteRenderbuffers(2, (GLuint[]){storage->sample_buffer, storage->depth_buffer});
}

static void add_tests(Texture *canvas) {
  const TextureSpec *spec = &canvas->spec;
  TextureStorage *storage = &canvas->storage;
  bind_draw(drawing_framebuffer(canvas));
  storage->depth_buffer = attach_renderbuffer(spec, GL_DEPTH_STENCIL_ATTACHMENT, GL_DEPTH24_STENCIL8);
  size_t samples = (size_t)spec->width * (size_t)spec->height * (size_t)spec->samples;
  if (texture_is_charged(canvas)) gpu_memory_charge(&storage->bytes, storage->bytes + 4 * samples);
  clear_tests(canvas, &(Clear){0});
}

// Comes before any change to the depth or the stencil but a plain clear.
static void ready_tests(Texture *canvas) {
  object_preserve(canvas);
  canvas->version = ++targets.draws;
  if (!canvas->storage.depth_buffer) add_tests(canvas);
  canvas->storage.has_blank_tests = false;
}

void target_expand(Texture *canvas) {
  TextureStorage *storage = &canvas->storage;
  if (!storage->unexpanded) return;
  object_preserve(canvas);
  Rect drawn = storage->drawn;
  // A clear costs far less than a copy.
  if (drawn.width < canvas->spec.width || drawn.height < canvas->spec.height)
    clear_color(canvas, storage->sample_framebuffer, &(Clear){.color = storage->fill});
  if (drawn.width) copy_to_samples(canvas, drawn);
  storage->unexpanded = false;
}

void target_collapse(Texture *canvas) {
  object_preserve(canvas);
  target_resolve(canvas);
  canvas->storage.unexpanded = canvas->spec.samples > 1;
  canvas->storage.drawn = texture_rect(canvas);
}

void target_bind_for_drawing_in(Texture *canvas, Rect area, bool needs_depth) {
  object_preserve(canvas);
  if (needs_depth) {
    target_expand(canvas);
    ready_tests(canvas);
  }
  bind_draw(picture_framebuffer(canvas));
  note_drawing(canvas, area);
}

void target_bind_for_drawing(Texture *canvas, bool needs_depth) {
  target_bind_for_drawing_in(canvas, texture_rect(canvas), needs_depth);
}

static void attach_several(Texture *const *canvases, int count) {
  glGenFramebuffers(1, &targets.several.framebuffer);
  bind_draw(targets.several.framebuffer);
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
  targets.several.written = written;
}

void target_bind_several(Texture *const *canvases, int count, unsigned written, bool needs_depth) {
  if (needs_depth) ready_tests(canvases[0]);
  GLuint wanted[TARGET_MAX_OUTPUTS + 1] = {[TARGET_MAX_OUTPUTS] = canvases[0]->storage.depth_buffer};
  for (int i = 0; i < count; i++) {
    object_preserve(canvases[i]);
    target_expand(canvases[i]);
    wanted[i] = canvases[i]->storage.texture;
    note_drawing(canvases[i], texture_rect(canvases[i]));
  }
  bool is_new = memcmp(wanted, targets.several.attached, sizeof wanted) != 0;
  if (is_new) {
    forget_several();
    attach_several(canvases, count);
    memcpy(targets.several.attached, wanted, sizeof wanted);
  }
  bind_draw(targets.several.framebuffer);
  if (is_new || written != targets.several.written) choose_outputs(count, written);
}

static void blit_tests(Texture *from, Texture *to, Rect area, bool with_depth) {
  GLuint source = drawing_framebuffer(from);
  blit_buffers(source, area, drawing_framebuffer(to), area,
               GL_STENCIL_BUFFER_BIT | (with_depth ? GL_DEPTH_BUFFER_BIT : 0));
}

void target_copy_tests(Texture *from, Texture *to, Rect area, bool with_depth) {
  target_bind_for_drawing(to, true);
  blit_tests(from, to, area, with_depth);
}

static Texture *new_depth(const Texture *canvas, bool is_uncharged, Error *error) {
  TextureSpec spec = {.width = canvas->spec.width,
                      .height = canvas->spec.height,
                      .format = FORMAT_R32F,
                      .filter = FILTER_NEAREST,
                      .is_depth = true,
                      .is_cache = true,
                      .is_uncharged = is_uncharged};
  return texture_new(&spec, NULL, format_layout(spec.format), error);
}

Texture *target_depth_of(Texture *canvas, Error *error) {
  for (Texture *depth = NULL; canvas->has_shown_depth && (depth = objects_next(&TEXTURE_TYPE, depth));)
    if (depth->depth_of == canvas) return object_retain(depth);
  Texture *depth = new_depth(canvas, false, error);
  if (!depth) return NULL;
  depth->object.is_scratch = false; // the script holds it
  depth->depth_of = object_retain(canvas);
  depth->density = canvas->density;
  canvas->has_shown_depth = true;
  return depth;
}

// A copy, so that it works through multisampling, and while the canvas is being drawn into.
static void copy_depth(Texture *canvas, Texture *depth) {
  Error ignored;
  bool resized = depth->spec.width != canvas->spec.width || depth->spec.height != canvas->spec.height;
  if (!resized && depth->version == canvas->version) return;
  Texture *fresh = resized ? new_depth(canvas, depth->spec.is_uncharged, &ignored) : NULL;
  if (resized && !fresh) return;
  if (fresh) texture_swap(depth, fresh);
  object_drop(fresh);
  if (!canvas->storage.depth_buffer) ready_tests(canvas);
  blit_tests(canvas, depth, texture_rect(canvas), true);
  depth->version = canvas->version;
}

bool target_copy_depth(Texture *canvas, Texture **depth) {
  Error ignored;
  if (!*depth) *depth = new_depth(canvas, true, &ignored);
  if (*depth) copy_depth(canvas, *depth);
  return *depth != NULL;
}

void target_resolve(Texture *texture) {
  if (texture->depth_of) copy_depth(texture->depth_of, texture);
  if (!texture->storage.unresolved) return;
  Rect whole = texture_rect(texture);
  blit(texture->storage.sample_framebuffer, whole, texture_framebuffer(texture), whole);
  texture->storage.unresolved = false;
}

void target_bind_for_reading(Texture *texture) {
  objects_finish_deferred();
  target_resolve(texture);
  pipeline_prepare_transfer(NULL, false, 0);
  glBindFramebuffer(GL_READ_FRAMEBUFFER, texture_framebuffer(texture));
}

void target_texture_changed(Texture *texture, Rect rect) {
  texture->version = ++targets.draws;
  texture->storage.stale_mipmaps = true;
  texture->storage.stale_premultiplied = enclose(texture->storage.stale_premultiplied, rect);
  if (texture->spec.samples == 1) return;
  texture->storage.drawn = enclose(texture->storage.drawn, rect);
  texture->storage.unexpanded |= rect.width == texture->spec.width && rect.height == texture->spec.height;
  if (!texture->storage.unexpanded) copy_to_samples(texture, rect);
}

void target_clear(Texture *canvas, const Clear *clear) {
  int how[] = {(int)clear->kept_channels, clear->keeps_depth, clear->keeps_stencil, clear->stencil,
               canvas->storage.layer};
  object_will_change(canvas, how, sizeof how);
  if (clear->color) object_record(canvas, clear->color, 4 * sizeof *clear->color);
  if (clear->scissor) object_record(canvas, clear->scissor, sizeof *clear->scissor);
  if (clear->color) fill(canvas, clear);
  if (clear->stencil != 0) ready_tests(canvas);
  clear_tests(canvas, clear);
  canvas->version = ++targets.draws;
}

// Shrinks one axis of a copy to what both ends hold.
static void clip_span(int *from, int *to, int *length, int from_size, int to_size) {
  int skip = *from < *to ? -*from : -*to;
  if (skip > 0) *from += skip, *to += skip, *length -= skip;
  if (*length > from_size - *from) *length = from_size - *from;
  if (*length > to_size - *to) *length = to_size - *to;
}

// A blit in WebGL always converts to or from sRGB.
static void copy_as_stored(Texture *from, Rect area, Texture *to, Rect destination) {
  PixelLayout layout = {4, CHANNEL_FLOAT};
  float *pixels = memory_new((size_t)area.width * (size_t)area.height, layout_pixel_bytes(layout));
  texture_read(from, area, pixels, layout);
  texture_write_layer(to, to->storage.layer, destination, pixels, layout);
  free(pixels);
}

void target_copy(Texture *from, Rect area, Texture *to, int x, int y) {
  objects_finish_deferred();
  object_will_change(to, (Rect[]){area, {x, y, 0, 0}}, 2 * sizeof area);
  object_record_use(to, from);
  clip_span(&area.x, &x, &area.width, from->spec.width, to->spec.width);
  clip_span(&area.y, &y, &area.height, from->spec.height, to->spec.height);
  if (area.width <= 0 || area.height <= 0) return;
  Rect destination = {x, y, area.width, area.height};
  target_resolve(to);
  bool resolves_on_the_way = from->storage.unresolved &&
                             stored_format(&from->spec) == stored_format(&to->spec) &&
                             from->spec.srgb == to->spec.srgb && area.x == x && area.y == y;
  if (!resolves_on_the_way) target_resolve(from);
  GLuint source = resolves_on_the_way ? from->storage.sample_framebuffer : texture_framebuffer(from);
  if (gpu_limits()->is_webgl && from->spec.srgb != to->spec.srgb)
    copy_as_stored(from, area, to, destination);
  else
    blit(source, area, texture_framebuffer(to), destination);
  target_texture_changed(to, destination);
}

void target_swap_colors(Texture *a, Texture *b) {
  objects_finish_deferred();
  object_preserve(a);
  object_preserve(b);
  GLuint kept = a->storage.texture;
  a->storage.texture = b->storage.texture;
  b->storage.texture = kept;
  Alpha alpha = a->storage.alpha;
  a->storage.alpha = b->storage.alpha;
  b->storage.alpha = alpha;
  attach_anew(b);
  attach_anew(a);
}

// In WebGL the depth reaches samples by way of a texture, and the stencil cannot.
void target_match_depth(Texture *copy, Texture *canvas) {
  if (!canvas->storage.depth_buffer) return;
  ready_tests(copy);
  if (copy->spec.samples == 1 || !gpu_limits()->is_webgl) {
    blit_tests(canvas, copy, texture_rect(canvas), true);
    return;
  }
  clear_tests(copy, &(Clear){0});
  Texture *depth = NULL;
  if (canvas->storage.has_blank_tests || !target_copy_depth(canvas, &depth)) return;
  ready_tests(copy);
  bind_draw(drawing_framebuffer(copy));
  redraw(REDRAW_DEPTH, depth, texture_rect(depth));
  object_drop(depth);
}

void target_copy_exactly(Texture *from, Texture *to) {
  Rect whole = texture_rect(from);
  int selected = from->storage.layer;
  bool loses_samples = from->spec.samples > 1 && gpu_limits()->is_webgl;
  if (loses_samples) target_resolve(from);
  to->storage.unexpanded = from->storage.unexpanded || loses_samples;
  for (int layer = (int)texture_layers(&from->spec); layer-- > 0;) {
    target_select_layer(from, layer);
    target_select_layer(to, layer);
    GLuint source = loses_samples ? texture_framebuffer(from) : picture_framebuffer(from);
    blit(source, whole, picture_framebuffer(to), whole);
  }
  target_select_layer(from, selected);
  note_drawing(to, texture_rect(to));
  if (from->spec.forgets_depth) return;
  target_match_depth(to, from);
  if (!from->storage.depth_buffer) clear_tests(to, &(Clear){0});
}

Texture *target_duplicate(Texture *texture) {
  if (!texture->read_copy) {
    TextureSpec spec = texture->spec;
    spec.samples = 1;
    spec.is_cache = true;
    Error ignored;
    texture->read_copy = texture_new(&spec, NULL, format_layout(spec.format), &ignored);
    if (!texture->read_copy) return NULL;
  }
  texture_set_sampling(texture->read_copy, texture->spec.filter, texture->spec.wrap);
  if (texture->spec.shape == SHAPE_FLAT)
    target_copy(texture, texture_rect(texture), texture->read_copy, 0, 0);
  else
    target_copy_exactly(texture, texture->read_copy);
  return texture->read_copy;
}

// Draws reach an expanded canvas's samples, not its texture.
Texture *target_snapshot(Texture *canvas) {
  return canvas->spec.samples > 1 && !canvas->storage.unexpanded ? canvas : target_duplicate(canvas);
}

void target_bind_window(void) { bind_draw(0); }

// Once Chromium has shown the canvas, it may read from that in place of a framebuffer that was left bound.
void target_unbind(void) {
  bind_draw(0);
  glBindFramebuffer(GL_READ_FRAMEBUFFER, 0);
}

ROOT_STATE(targets, LIFETIME_CONTEXT, forget_several)
