#include "render/pixels.h"

#include "base/color.h"
#include "base/memory.h"
#include "formats/image/image.h"
#include "gpu/alpha.h"
#include "gpu/premultiply.h"
#include "gpu/target.h"
#include "render/observer.h"
#include "render/state.h"

#include <math.h>

static const PixelLayout FLOATS = {4, CHANNEL_FLOAT};

// OpenGL lays out the faces of a cube map from their top rows.
static Rect from_bottom(const Texture *texture, Rect rect) {
  if (texture->spec.shape != SHAPE_CUBE) rect.y = texture->spec.height - rect.y - rect.height;
  return rect;
}

static bool covers(Rect rect, const Texture *texture) {
  return rect.x <= 0 && rect.y <= 0 && rect.x + rect.width >= texture->spec.width &&
         rect.y + rect.height >= texture->spec.height;
}

static void *upside_down(const void *pixels, size_t row_bytes, size_t rows, size_t layers) {
  char *flipped = memory_resize(NULL, rows * layers, row_bytes);
  for (size_t row = 0; row < rows * layers; row++) {
    size_t source = row - row % rows + (rows - 1 - row % rows);
    memcpy(flipped + row * row_bytes, (const char *)pixels + source * row_bytes, row_bytes);
  }
  return flipped;
}

Texture *pixels_new_texture(const TextureSpec *spec, const void *pixels, PixelLayout layout, Error *error) {
  size_t row_bytes = (size_t)spec->width * layout_pixel_bytes(layout), rows = (size_t)spec->height;
  void *flipped =
      pixels && spec->shape != SHAPE_CUBE ? upside_down(pixels, row_bytes, rows, texture_layers(spec)) : NULL;
  Texture *texture = texture_new(spec, flipped ? flipped : pixels, layout, error);
  free(flipped);
  return texture;
}

void pixels_write(Texture *texture, int layer, Rect rect, const void *pixels, PixelLayout layout) {
  size_t row_bytes = (size_t)rect.width * layout_pixel_bytes(layout);
  void *flipped =
      texture->spec.shape == SHAPE_CUBE ? NULL : upside_down(pixels, row_bytes, (size_t)rect.height, 1);
  Alpha written = alpha_of_pixels(pixels, (size_t)rect.width * (size_t)rect.height, layout);
  Texture *copy = alpha_before_write(texture, written, covers(rect, texture));
  texture_write_layer(texture, layer, from_bottom(texture, rect), flipped ? flipped : pixels, layout);
  free(flipped);
  if (copy) premultiply_into(copy, texture, from_bottom(texture, rect));
  texture->has_additive_color &= !covers(rect, texture);
  NOTIFY(wrote, (texture, from_bottom(texture, rect)));
}

void pixels_get(Texture *texture, int layer, int x, int y, float color[4]) {
  objects_finish_deferred();
  target_select_layer(texture, layer);
  NOTIFY(reading, (texture, NULL));
  texture_read(texture, from_bottom(texture, (Rect){x, y, 1, 1}), color, FLOATS);
  if (texture->spec.is_depth) memcpy(color, (float[]){color[0], color[0], color[0], 1}, 4 * sizeof *color);
}

void pixels_copy(Texture *source, Rect area, Texture *texture, int x, int y) {
  Rect destination = from_bottom(texture, (Rect){x, y, area.width, area.height});
  Rect needed = {area.x - x, area.y - y, texture->spec.width, texture->spec.height};
  bool replaces_all = covers(destination, texture) && needed.x >= 0 && needed.y >= 0 &&
                      needed.x + needed.width <= source->spec.width &&
                      needed.y + needed.height <= source->spec.height;
  Texture *copy = alpha_before_write(texture, alpha_of(source), replaces_all);
  Texture *shown = copy ? alpha_premultiplied(source, false) : NULL;
  target_copy(source, from_bottom(source, area), texture, destination.x, destination.y);
  if (shown) target_copy(shown, from_bottom(source, area), copy, destination.x, destination.y);
  NOTIFY(copied, (source, from_bottom(source, area), texture, destination.x, destination.y));
}

void pixels_capture(Texture *texture, Rect area, int x, int y) {
  Texture *source = state_target();
  NOTIFY(reading, (source, texture));
  pixels_copy(source, area, texture, x, y);
  texture->has_additive_color |= source->has_additive_color;
}

static Alpha alpha_of_color(const float stored[4], bool is_straight) {
  if (stored[3] == 1) return ALPHA_OPAQUE;
  if (stored[0] == 0 && stored[1] == 0 && stored[2] == 0 && stored[3] == 0) return ALPHA_BLANK;
  return is_straight ? ALPHA_STRAIGHT : ALPHA_PREMULTIPLIED;
}

static void fill(Texture *canvas, Clear clear, bool stays_straight) {
  const float *color = clear.color;
  float premultiplied[4] = {color[0] * color[3], color[1] * color[3], color[2] * color[3], color[3]};
  const float *stored = stays_straight ? color : premultiplied;
  bool is_whole = !clear.scissor && !clear.kept_channels;
  Alpha written =
      clear.kept_channels & CHANNEL_ALPHA ? ALPHA_BLENDED : alpha_of_color(stored, stays_straight);
  Texture *copy = alpha_before_write(canvas, written, is_whole);
  clear.color = premultiplied;
  if (copy) target_clear(copy, &clear);
  clear.color = stored;
  target_clear(canvas, &clear);
  canvas->has_additive_color &= !is_whole;
  if (is_whole) OBJECT_ASSIGN(canvas->uncropped, NULL);
  if (is_whole) canvas->cleared_at = state.resets;
  NOTIFY(filled, (canvas, &clear));
}

void pixels_fill(Texture *canvas, const float color[4], bool stays_straight, const Rect *scissor) {
  fill(canvas, (Clear){color, .scissor = scissor}, stays_straight);
}

void pixels_clear_buffers(Texture *canvas, const Clear *clear) {
  if (alpha_of(canvas) == ALPHA_MIXED) target_clear(canvas->storage.premultiplied, clear);
  target_clear(canvas, clear);
  NOTIFY(filled, (canvas, clear));
}

static void clear_output(Texture *canvas, const float color[4]) {
  const Pass *pass = &state.setup.pass;
  Clear clear = {color, pass->pipeline.has_scissor ? &pass->pipeline.scissor : NULL,
                 .kept_channels = pass->pipeline.kept_channels};
  NOTIFY(clearing,
         (canvas, color, !clear.scissor && !clear.kept_channels && canvas->spec.shape == SHAPE_FLAT));
  fill(canvas, clear, pass->blend_mode == BLEND_NONE || canvas->spec.shape != SHAPE_FLAT);
}

void pixels_clear(const float color[4]) {
  state_target();
  for (int i = pass_output_count(&state.setup.pass); i-- > 0;)
    clear_output(state.setup.pass.canvases[i], color);
}

// An sRGB canvas is premultiplied before it is encoded.
static void straighten(float *pixel, const Texture *texture) {
  if (pixel[3] == 1) return;
  for (int i = 0; i < 3 && texture->spec.srgb; i++) pixel[i] = color_to_linear(pixel[i]);
  if (texture->has_additive_color)
    pixel[3] = fminf(fmaxf(fmaxf(pixel[0], pixel[1]), fmaxf(pixel[2], pixel[3])), 1);
  for (int i = 0; i < 3 && pixel[3] > 0; i++) pixel[i] /= fminf(pixel[3], 1);
  for (int i = 0; i < 3 && texture->spec.srgb; i++) pixel[i] = color_from_linear(pixel[i]);
}

void pixels_straighten(uint8_t *straight, const uint8_t *premultiplied, size_t count,
                       bool has_additive_color) {
  memcpy(straight, premultiplied, count * 4);
  for (uint8_t *pixel = straight; pixel < straight + count * 4; pixel += 4) {
    for (int i = 0; i < 3 && has_additive_color; i++)
      if (pixel[i] > pixel[3]) pixel[3] = pixel[i];
    unsigned alpha = pixel[3];
    for (int i = 0; i < 3 && alpha > 0 && alpha < UINT8_MAX; i++)
      pixel[i] = (uint8_t)(pixel[i] < alpha ? (pixel[i] * 255U + alpha / 2) / alpha : UINT8_MAX);
  }
}

static void settle_alpha(const Image *image, const Texture *texture, bool opaque) {
  size_t channels = (size_t)image->width * (size_t)image->height * 4;
  for (size_t i = 0; i < channels; i += 4) {
    if (image->depth == IMAGE_UINT8)
      ((uint8_t *)image->pixels)[i + 3] = UINT8_MAX;
    else if (opaque)
      ((float *)image->pixels)[i + 3] = 1;
    else if (texture->storage.alpha != ALPHA_STRAIGHT)
      straighten((float *)image->pixels + i, texture);
  }
}

Image pixels_to_image(Texture *texture, bool opaque) {
  NOTIFY(reading, (texture, NULL));
  Texture *shown = alpha_of(texture) == ALPHA_MIXED ? alpha_premultiplied(texture, false) : texture;
  bool as_bytes = opaque && texture->spec.format == FORMAT_RGBA8;
  Image image = {texture->spec.width, texture->spec.height, as_bytes ? IMAGE_UINT8 : IMAGE_FLOAT, NULL};
  image.pixels = memory_new((size_t)image.width * (size_t)image.height, image_pixel_bytes(image.depth));
  texture_read(shown, texture_rect(texture), image.pixels, as_bytes ? format_layout(FORMAT_RGBA8) : FLOATS);
  if (texture->spec.shape != SHAPE_CUBE) image_flip(&image);
  settle_alpha(&image, texture, opaque);
  return image;
}

bool pixels_save(Texture *texture, const char *path, bool opaque, Error *error) {
  if (!image_check_save_path(path, error)) return false;
  Image image = pixels_to_image(texture, opaque);
  bool saved = image_save(&image, path, error);
  free(image.pixels);
  return saved;
}
