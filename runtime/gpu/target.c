#include "gpu/target.h"

#include "base/memory.h"
#include "base/root.h"
#include "gpu/device.h"
#include "gpu/framebuffer.h"
#include "gpu/pipeline.h"
#include "gpu/webgl/redraw.h"
#include "gpu/webgl/transfer.h"

#include <glad/gl.h>
#include <string.h>

static unsigned long draws;
ROOT_STATE(draws, LIFETIME_CONTEXT, NULL)

void target_select_layer(Texture *texture, int layer) {
  if (layer == texture->storage.layer) return;
  texture->storage.layer = layer;
  framebuffer_attach_anew(texture);
}

// WebGL cannot blit into samples.
static void copy_to_samples(Texture *canvas, Rect area) {
  if (gpu_limits()->is_webgl) {
    framebuffer_bind(canvas->storage.sample_framebuffer);
    redraw(REDRAW_COLOR, canvas, area);
  } else {
    framebuffer_blit(framebuffer_of_texture(canvas), area, canvas->storage.sample_framebuffer, area);
  }
}

static void clear_color(const Texture *canvas, GLuint framebuffer, const Clear *clear) {
  framebuffer_bind(framebuffer);
  pipeline_prepare_transfer(clear->scissor, canvas->spec.srgb, clear->kept_channels);
  glClearBufferfv(GL_COLOR, 0, clear->color);
}

static void clear_tests(Texture *canvas, const Clear *clear) {
  TextureStorage *storage = &canvas->storage;
  if (!storage->depth_buffer || storage->has_blank_tests) return;
  storage->has_blank_tests =
      !clear->scissor && !clear->keeps_depth && !clear->keeps_stencil && !clear->stencil;
  framebuffer_bind(framebuffer_for_drawing(canvas));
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
  canvas->version = ++draws;
}

static void fill(Texture *canvas, const Clear *clear) {
  TextureStorage *storage = &canvas->storage;
  bool collapses = canvas->spec.samples > 1 && !clear->scissor && !clear->kept_channels;
  storage->unexpanded |= collapses;
  clear_color(canvas, framebuffer_with_picture(canvas), clear);
  note_drawing(canvas, texture_rect(canvas));
  if (!collapses) return;
  storage->drawn = (Rect){0};
  memcpy(storage->fill, clear->color, sizeof storage->fill);
}

void target_add_samples(Texture *canvas) {
  const TextureSpec *spec = &canvas->spec;
  TextureStorage *storage = &canvas->storage;
  glGenFramebuffers(1, &storage->sample_framebuffer);
  framebuffer_bind(storage->sample_framebuffer);
  storage->sample_buffer =
      framebuffer_add_renderbuffer(spec, GL_COLOR_ATTACHMENT0, format_gl(stored_format(spec), spec->srgb));
}

bool target_create(Texture *texture, Error *error) {
  const TextureSpec *spec = &texture->spec;
  if (spec->samples > 1) target_add_samples(texture);
  framebuffer_bind(framebuffer_for_drawing(texture));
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

void target_destroy(Texture *texture) { framebuffer_delete(texture); }

static void add_tests(Texture *canvas) {
  const TextureSpec *spec = &canvas->spec;
  TextureStorage *storage = &canvas->storage;
  framebuffer_bind(framebuffer_for_drawing(canvas));
  storage->depth_buffer =
      framebuffer_add_renderbuffer(spec, GL_DEPTH_STENCIL_ATTACHMENT, GL_DEPTH24_STENCIL8);
  size_t samples = (size_t)spec->width * (size_t)spec->height * (size_t)spec->samples;
  if (texture_is_charged(canvas)) gpu_memory_charge(&storage->bytes, storage->bytes + 4 * samples);
  clear_tests(canvas, &(Clear){0});
}

// Comes before any change to the depth or the stencil but a plain clear.
static void ready_tests(Texture *canvas) {
  object_preserve(canvas);
  canvas->version = ++draws;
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
  framebuffer_bind(framebuffer_with_picture(canvas));
  note_drawing(canvas, area);
}

void target_bind_for_drawing(Texture *canvas, bool needs_depth) {
  target_bind_for_drawing_in(canvas, texture_rect(canvas), needs_depth);
}

void target_bind_several(Texture *const *canvases, int count, unsigned written, bool needs_depth) {
  if (needs_depth) ready_tests(canvases[0]);
  for (int i = 0; i < count; i++) {
    object_preserve(canvases[i]);
    target_expand(canvases[i]);
    note_drawing(canvases[i], texture_rect(canvases[i]));
  }
  framebuffer_bind_several(canvases, count, written);
}

static void blit_tests(Texture *from, Texture *to, Rect area, bool with_depth) {
  GLuint source = framebuffer_for_drawing(from);
  framebuffer_blit_buffers(source, area, framebuffer_for_drawing(to), area,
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
  framebuffer_blit(texture->storage.sample_framebuffer, whole, framebuffer_of_texture(texture), whole);
  texture->storage.unresolved = false;
}

void target_bind_for_reading(Texture *texture) {
  objects_finish_deferred();
  target_resolve(texture);
  pipeline_prepare_transfer(NULL, false, 0);
  glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer_of_texture(texture));
}

void target_texture_changed(Texture *texture, Rect rect) {
  texture->version = ++draws;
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
  canvas->version = ++draws;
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
  GLuint source = resolves_on_the_way ? from->storage.sample_framebuffer : framebuffer_of_texture(from);
  if (gpu_limits()->is_webgl && from->spec.srgb != to->spec.srgb)
    copy_as_stored(from, area, to, destination);
  else
    framebuffer_blit(source, area, framebuffer_of_texture(to), destination);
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
  framebuffer_attach_anew(b);
  framebuffer_attach_anew(a);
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
  framebuffer_bind(framebuffer_for_drawing(copy));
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
    GLuint source = loses_samples ? framebuffer_of_texture(from) : framebuffer_with_picture(from);
    framebuffer_blit(source, whole, framebuffer_with_picture(to), whole);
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

void target_bind_window(void) { framebuffer_bind(0); }

// Once Chromium has shown the canvas, it may read from that in place of a framebuffer that was left bound.
void target_unbind(void) {
  framebuffer_bind(0);
  glBindFramebuffer(GL_READ_FRAMEBUFFER, 0);
}
