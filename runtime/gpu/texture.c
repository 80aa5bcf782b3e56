#include "gpu/texture.h"

#include "base/memory.h"
#include "base/root.h"
#include "base/text.h"
#include "gpu/alpha.h"
#include "gpu/device.h"
#include "gpu/target.h"
#include "gpu/texture_saver.h"
#include "gpu/webgl/redraw.h"
#include "gpu/webgl/transfer.h"

#include <glad/gl.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

const char *const FILTER_NAMES[] = {"linear", "nearest", NULL};
const char *const WRAP_NAMES[] = {"clamp", "repeat", "mirror", NULL};
const char *const SHAPE_NOUNS[] = {"a flat texture", "a cube map", "a volume", "an array of textures"};

const float CUBE_FACE_BASES[6][9] = {{0, 0, -1, 0, -1, 0, 1, 0, 0}, {0, 0, 1, 0, -1, 0, -1, 0, 0},
                                     {1, 0, 0, 0, 0, 1, 0, 1, 0},   {1, 0, 0, 0, 0, -1, 0, -1, 0},
                                     {1, 0, 0, 0, -1, 0, 0, 0, 1},  {-1, 0, 0, 0, -1, 0, 0, 0, -1}};

void texture_free_storage(Texture *texture) {
  target_destroy(texture);
  glDeleteTextures(1, &texture->storage.texture);
  gpu_memory_charge(&texture->storage.bytes, 0);
  object_drop(texture->storage.premultiplied);
  OBJECT_ASSIGN(texture->read_copy, NULL);
  OBJECT_ASSIGN(texture->encoded, NULL);
  texture->storage = (TextureStorage){0};
}

static void destroy(void *object) {
  Texture *texture = object;
  texture_free_storage(texture);
  free(texture->name);
  object_drop(texture->uncropped);
  object_drop(texture->straight);
  object_drop(texture->depth_of);
  object_drop(texture->stream);
}

static void **part(void *object, size_t index) {
  return index == 0 ? (void **)&((Texture *)object)->depth_of : NULL;
}

const ObjectType TEXTURE_TYPE = {"texture", destroy, part, &TEXTURE_SAVER};

enum { MAX_UNITS = 256 };

static struct { GLuint made[2][2][2][3][2][4], bound[MAX_UNITS]; } samplers;

static GLenum bind(const Texture *texture, int unit, TextureShape shape) {
  GLenum kind = (GLenum[]){GL_TEXTURE_2D, GL_TEXTURE_CUBE_MAP, GL_TEXTURE_3D, GL_TEXTURE_2D_ARRAY}[shape];
  glActiveTexture(GL_TEXTURE0 + (GLenum)unit);
  glBindTexture(kind, texture ? texture->storage.texture : 0);
  return kind;
}

// The last unit, so that an edit never disturbs a draw's bindings.
static GLenum bind_for_editing(const Texture *texture) {
  return bind(texture, gpu_limits()->texture_units - 1, texture->spec.shape);
}

// `set` is glTexParameteri or glSamplerParameteri.
static void set_sampling(PFNGLSAMPLERPARAMETERIPROC set, GLuint subject, Sampling sampling) {
  static const GLint FILTERS[2][2] = {{GL_LINEAR, GL_LINEAR_MIPMAP_LINEAR},
                                      {GL_NEAREST, GL_NEAREST_MIPMAP_LINEAR}};
  static const GLint EDGES[] = {GL_CLAMP_TO_EDGE, GL_REPEAT, GL_MIRRORED_REPEAT};
  set(subject, GL_TEXTURE_MAG_FILTER, FILTERS[sampling.filter][false]);
  set(subject, GL_TEXTURE_MIN_FILTER, FILTERS[sampling.filter != sampling.minifies_apart][sampling.mipmaps]);
  set(subject, GL_TEXTURE_WRAP_S, EDGES[sampling.wrap]);
  set(subject, GL_TEXTURE_WRAP_T, EDGES[sampling.wrap_t ? sampling.wrap_t - 1 : (int)sampling.wrap]);
  set(subject, GL_TEXTURE_WRAP_R, EDGES[sampling.wrap]);
  if (sampling.compares) set(subject, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
}

void texture_apply_sampling(const Texture *texture) {
  const TextureSpec *spec = &texture->spec;
  set_sampling(glTexParameteri, bind_for_editing(texture),
               (Sampling){true, spec->mipmaps, spec->filter, .wrap = spec->wrap});
}

void texture_set_sampling(Texture *texture, Filter filter, Wrap wrap) {
  object_will_change(texture, (int[]){filter, wrap}, 2 * sizeof(int));
  texture->spec.filter = filter;
  texture->spec.wrap = wrap;
  texture_apply_sampling(texture);
}

static size_t storage_bytes(const TextureSpec *spec) {
  size_t plain = (size_t)spec->width * (size_t)spec->height * texture_layers(spec) *
                 layout_pixel_bytes(format_layout(spec->format));
  return plain + (spec->mipmaps ? plain / 3 : 0) + (spec->samples > 1 ? plain * (size_t)spec->samples : 0);
}

static bool check_spec(const TextureSpec *spec, Error *error) {
  int limit = spec->shape == SHAPE_VOLUME ? gpu_limits()->max_volume_size : gpu_limits()->max_texture_size;
  int most_layers = spec->shape == SHAPE_VOLUME ? limit : gpu_limits()->max_layers;
  if (spec->layers > most_layers)
    return error_set(error, "%d layers are past this driver's limit of %d", spec->layers, most_layers);
  if (spec->width < 1 || spec->height < 1 || spec->width > limit || spec->height > limit)
    return error_set(error, "a size of %dx%d is out of range: this driver takes 1 to %d pixels a side",
                     spec->width, spec->height, limit);
  if (spec->srgb && spec->format != FORMAT_RGBA8)
    return error_set(error, "srgb needs the format 'rgba8', not '%s'", FORMAT_NAMES[spec->format]);
  return spec->is_uncharged || gpu_memory_admit(storage_bytes(spec), error);
}

static size_t texel_count(const TextureSpec *spec) {
  return (size_t)spec->width * (size_t)spec->height * texture_layers(spec);
}

static void allocate(Texture *texture, const void *pixels, PixelLayout layout) {
  const TextureSpec *spec = &texture->spec;
  glGenTextures(1, &texture->storage.texture);
  texture_apply_sampling(texture);
  GLint format = (GLint)(spec->is_depth ? GL_DEPTH24_STENCIL8 : format_gl(stored_format(spec), spec->srgb));
  char *converted = ready_upload(spec, &pixels, &layout, texel_count(spec));
  GLenum channels = spec->is_depth ? GL_DEPTH_STENCIL : layout_gl_channels(layout),
         type = spec->is_depth ? GL_UNSIGNED_INT_24_8 : layout_gl_type(layout);
  size_t face_bytes = (size_t)spec->width * (size_t)spec->height * layout_pixel_bytes(layout);
  if (texture_is_3d(spec))
    glTexImage3D(bind_for_editing(texture), 0, format, spec->width, spec->height, spec->layers, 0, channels,
                 type, pixels);
  for (GLenum face = 0; !texture_is_3d(spec) && face < texture_layers(spec); face++)
    glTexImage2D(spec->shape == SHAPE_CUBE ? GL_TEXTURE_CUBE_MAP_POSITIVE_X + face : GL_TEXTURE_2D, 0, format,
                 spec->width, spec->height, 0, channels, type,
                 pixels ? (const char *)pixels + face * face_bytes : NULL);
  free(converted);
  if (spec->is_mask && !spec->is_canvas && !gpu_limits()->is_webgl)
    glTexParameteriv(GL_TEXTURE_2D, GL_TEXTURE_SWIZZLE_RGBA, (GLint[]){GL_ONE, GL_ONE, GL_ONE, GL_RED});
  if (spec->is_depth && !gpu_limits()->is_webgl)
    glTexParameteriv(GL_TEXTURE_2D, GL_TEXTURE_SWIZZLE_RGBA, (GLint[]){GL_RED, GL_RED, GL_RED, GL_ONE});
  if (spec->mipmaps && can_be_filtered(spec)) glGenerateMipmap(bind_for_editing(texture));
  texture->storage.stale_mipmaps = !spec->mipmaps;
  if (texture_is_charged(texture)) gpu_memory_charge(&texture->storage.bytes, storage_bytes(spec));
}

bool texture_specs_share_storage(const TextureSpec *a, const TextureSpec *b) {
  return a->width == b->width && a->height == b->height && a->shape == b->shape && a->layers == b->layers &&
         a->format == b->format && a->samples == b->samples && a->mipmaps == b->mipmaps && a->srgb == b->srgb;
}

void texture_make_storage(Texture *texture, bool is_never_sampled) {
  if (texture->spec.samples > 1) target_add_samples(texture);
  if (texture->spec.samples == 1 || !is_never_sampled || gpu_limits()->is_webgl)
    allocate(texture, NULL, format_layout(texture->spec.format));
}

// Making the framebuffers zeroes the texture, so a canvas gets its pixels afterwards.
static bool fill(Texture *texture, const void *pixels, PixelLayout layout, Error *error) {
  if (pixels && !texture->spec.is_canvas) {
    allocate(texture, pixels, layout);
    return gpu_check(error);
  }
  allocate(texture, NULL, format_layout(texture->spec.format));
  if (!gpu_check(error) || !target_create(texture, error)) return false;
  if (pixels) texture_write(texture, texture_rect(texture), pixels, layout);
  return true;
}

void texture_record_spec(Texture *texture, const TextureSpec *spec) {
  int settings[] = {spec->width,     spec->height,        spec->format,  spec->filter,
                    spec->wrap,      spec->samples,       spec->mipmaps, spec->srgb,
                    spec->is_canvas, spec->refuses_depth, spec->shape,   spec->layers};
  texture->object.content_hash = 0;
  object_record(texture, settings, sizeof settings);
}

static Alpha first_alpha(const TextureSpec *spec, const void *pixels, PixelLayout layout) {
  if (spec->is_mask || spec->shape != SHAPE_FLAT) return ALPHA_STRAIGHT;
  if (format_layout(spec->format).channels < 4) return ALPHA_OPAQUE;
  if (!pixels) return ALPHA_BLANK;
  return alpha_of_pixels(pixels, texel_count(spec), layout);
}

Texture *texture_new(const TextureSpec *wanted, const void *pixels, PixelLayout layout, Error *error) {
  TextureSpec spec = *wanted;
  if (spec.samples > gpu_limits()->max_samples) spec.samples = gpu_limits()->max_samples;
  if (spec.samples < 1) spec.samples = 1;
  if (!check_spec(&spec, error)) return NULL;

  Texture *texture = object_new(&TEXTURE_TYPE, sizeof *texture);
  texture->object.is_scratch = texture->object.is_cache = spec.is_cache || spec.is_uncharged;
  texture_record_spec(texture, wanted);
  if (pixels) object_record(texture, pixels, texel_count(&spec) * layout_pixel_bytes(layout));
  texture->spec = spec;
  texture->density = 1;
  texture->storage.alpha = first_alpha(&spec, pixels, layout);
  if (fill(texture, pixels, layout, error)) return texture;
  object_drop(texture);
  return NULL;
}

Texture *texture_named(Texture *texture, const char *format, ...) {
  if (!texture) return NULL;
  char name[512];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(name, sizeof name, format, arguments);
  va_end(arguments);
  free(texture->name);
  texture->name = string_copy(name);
  return texture;
}

void texture_swap(Texture *a, Texture *b) {
  objects_finish_deferred();
  object_preserve(a);
  object_preserve(b);
  OBJECT_ASSIGN(a->encoded, NULL);
  OBJECT_ASSIGN(b->encoded, NULL);
  Texture kept = *a;
  a->spec = b->spec;
  a->storage = b->storage;
  a->read_copy = b->read_copy;
  a->uncropped = b->uncropped;
  b->spec = kept.spec;
  b->storage = kept.storage;
  b->read_copy = kept.read_copy;
  b->uncropped = kept.uncropped;
}

static size_t rect_bytes(Rect rect, PixelLayout layout) {
  return (size_t)rect.width * (size_t)rect.height * layout_pixel_bytes(layout);
}

void texture_write_layer(Texture *texture, int layer, Rect rect, const void *pixels, PixelLayout layout) {
  object_will_change(texture, (Rect[]){rect, {.x = layer}}, 2 * sizeof rect);
  object_record(texture, pixels, rect_bytes(rect, layout));
  target_resolve(texture);
  void *converted = ready_upload(&texture->spec, &pixels, &layout, (size_t)rect.width * (size_t)rect.height);
  GLenum kind = bind_for_editing(texture), channels = layout_gl_channels(layout),
         type = layout_gl_type(layout);
  if (texture->spec.shape == SHAPE_CUBE) kind = GL_TEXTURE_CUBE_MAP_POSITIVE_X + (GLenum)layer;
  if (texture_is_3d(&texture->spec))
    glTexSubImage3D(kind, 0, rect.x, rect.y, layer, rect.width, rect.height, 1, channels, type, pixels);
  else
    glTexSubImage2D(kind, 0, rect.x, rect.y, rect.width, rect.height, channels, type, pixels);
  free(converted);
  target_texture_changed(texture, rect);
}

void texture_write(Texture *texture, Rect rect, const void *pixels, PixelLayout layout) {
  for (size_t layer = 0; layer < texture_layers(&texture->spec); layer++)
    texture_write_layer(texture, (int)layer, rect, (const char *)pixels + layer * rect_bytes(rect, layout),
                        layout);
}

void texture_stream(Texture *texture, const void *pixels, uint64_t identity) {
  objects_finish_deferred();
  glTexSubImage2D(bind_for_editing(texture), 0, 0, 0, texture->spec.width, texture->spec.height, GL_RGBA,
                  GL_UNSIGNED_BYTE, pixels);
  target_texture_changed(texture, texture_rect(texture));
  texture->streamed = identity;
}

void texture_write_list(Texture *texture, int row, const void *texels, size_t count) {
  PixelLayout layout = format_layout(texture->spec.format);
  int width = texture->spec.width;
  Rect whole = {0, row, width, (int)(count / (size_t)width)},
       rest = {0, row + whole.height, (int)(count % (size_t)width), 1};
  if (whole.height) texture_write(texture, whole, texels, layout);
  if (rest.width) texture_write(texture, rest, (const char *)texels + rect_bytes(whole, layout), layout);
}

void texture_copy_to_level(Texture *canvas, Texture *cube, int face, int level) {
  int side = cube->spec.width >> level;
  target_bind_for_reading(canvas);
  bind_for_editing(cube);
  glCopyTexSubImage2D(GL_TEXTURE_CUBE_MAP_POSITIVE_X + (GLenum)face, level, 0, 0, 0, 0, side, side);
  cube->storage.stale_mipmaps = false;
}

// WebGL can neither read depth nor show it as grey, so a copy does. NULL if there is no memory for one.
static Texture *as_color(Texture *texture) {
  if (!texture->spec.is_depth || !gpu_limits()->is_webgl) return texture;
  target_resolve(texture);
  TextureSpec spec = texture->spec;
  spec.is_depth = false;
  spec.format = FORMAT_RGBA32F;
  bool is_new = !texture->read_copy;
  if (is_new) texture->read_copy = texture_new(&spec, NULL, format_layout(spec.format), &(Error){0});
  Texture *grey = texture->read_copy;
  if (!grey) return NULL;
  if (is_new || grey->version != texture->version) {
    target_bind_for_drawing(grey, false);
    redraw(REDRAW_GREY, texture, texture_rect(texture));
    grey->version = texture->version;
  }
  grey->spec = spec;
  texture_apply_sampling(grey);
  return grey;
}

void texture_read(Texture *texture, Rect rect, void *pixels, PixelLayout layout) {
  object_note_read(texture);
  texture->idle_frames = 0;
  objects_finish_deferred();
  texture = as_color(texture);
  if (!texture) return;
  target_bind_for_reading(texture);
  read_bound_pixels(&texture->spec, rect, pixels, layout);
}

Texture *texture_encoded(Texture *texture) {
  if (texture->encoded && texture->encoded->version == texture->version) return texture->encoded;
  TextureSpec spec = texture->spec;
  spec.srgb = false;
  spec.is_cache = true;
  PixelLayout layout = format_layout(spec.format);
  void *pixels = memory_new(texel_count(&spec), layout_pixel_bytes(layout));
  texture_read(texture, texture_rect(texture), pixels, layout);
  object_drop(texture->encoded);
  texture->encoded = texture_new(&spec, pixels, layout, &(Error){0});
  free(pixels);
  if (!texture->encoded) return NULL;
  texture->encoded->version = texture->version;
  texture->encoded->object.content_hash = texture->object.content_hash;
  texture->encoded->object.source_hash = texture->object.source_hash;
  return texture->encoded;
}

static void bind_sampler(int unit, Sampling sampling) {
  GLuint *sampler = &samplers.made[sampling.compares][sampling.mipmaps][sampling.filter][sampling.wrap]
                                  [sampling.minifies_apart][sampling.wrap_t];
  if (sampling.overrides && !*sampler) {
    glGenSamplers(1, sampler);
    set_sampling(glSamplerParameteri, *sampler, sampling);
  }
  GLuint wanted = sampling.overrides ? *sampler : 0;
  if (unit >= MAX_UNITS || samplers.bound[unit] == wanted) return;
  glBindSampler((GLuint)unit, wanted);
  samplers.bound[unit] = wanted;
}

void texture_bind(Texture *texture, int unit, TextureShape shape, Sampling sampling) {
  if (texture && (texture->spec.shape != shape || (sampling.compares && !texture->spec.is_depth)))
    texture = NULL;
  if (texture && texture->spec.is_depth) sampling.mipmaps = false;
  if (texture) target_resolve(texture);
  if (texture) texture->idle_frames = 0;
  if (texture && !sampling.compares) texture = as_color(texture);
  bool is_unfiltered = texture && !can_be_filtered(&texture->spec);
  if (is_unfiltered)
    sampling = (Sampling){true, false, FILTER_NEAREST,
                          .wrap = sampling.overrides ? sampling.wrap : texture->spec.wrap};
  GLenum kind = bind(texture, unit, shape);
  bind_sampler(unit, sampling);
  if (!texture || is_unfiltered || !(texture->spec.mipmaps || sampling.mipmaps) ||
      !texture->storage.stale_mipmaps)
    return;
  glGenerateMipmap(kind);
  texture->storage.stale_mipmaps = false;
}

void texture_bind_image(Texture *texture, int unit) {
  object_preserve(texture);
  target_resolve(texture);
  glBindImageTexture((GLuint)unit, texture->storage.texture, 0, texture->spec.shape != SHAPE_FLAT, 0,
                     GL_READ_WRITE, format_gl(texture->spec.format, false));
}

static void release(void) { glDeleteSamplers(sizeof samplers.made / sizeof(GLuint), *****samplers.made); }
ROOT_STATE(samplers, LIFETIME_CONTEXT, release)
