// Writing PNG through libpng, tuned for speed, and Radiance HDR through stb_image_write.
#include "base/memory.h"
#include "base/path.h"
#include "base/text.h"
#include "formats/image/image_format.h"
#include "os/file.h"

#include <math.h>
#include <png.h>
#include <stb_image_write.h>
#include <stdint.h>

static size_t sample_count(const Image *image) { return (size_t)image->width * (size_t)image->height * 4; }

// Held between 0 and `most`, with NaN as 0.
static float sample_at(const Image *image, size_t index, float most) {
  float sample = image_sample(image, index);
  return sample > 0 ? fminf(sample, most) : 0;
}

static bool is_opaque(const Image *image) {
  const uint8_t *samples = image->pixels;
  for (size_t i = 3; i < sample_count(image); i += 4)
    if (samples[i] != UINT8_MAX) return false;
  return true;
}

static void append_png(png_structp png, png_bytep bytes, size_t size) {
  text_append(png_get_io_ptr(png), (const char *)bytes, size);
}

static void flush_nothing(png_structp png) { (void)png; }

static void write_png_rows(png_structp png, png_infop info, const Image *image) {
  bool opaque = is_opaque(image);
  png_set_IHDR(png, info, (png_uint_32)image->width, (png_uint_32)image->height, 8,
               opaque ? PNG_COLOR_TYPE_RGB : PNG_COLOR_TYPE_RGBA, PNG_INTERLACE_NONE,
               PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
  png_set_filter(png, PNG_FILTER_TYPE_DEFAULT, PNG_FILTER_UP);
  png_set_compression_level(png, 1);
  png_write_info(png, info);
  if (opaque) png_set_filler(png, 0, PNG_FILLER_AFTER);
  for (size_t y = 0; y < (size_t)image->height; y++)
    png_write_row(png, (const uint8_t *)image->pixels + y * (size_t)image->width * 4);
  png_write_end(png, info);
}

static bool try_png(png_structp png, png_infop info, const Image *image) {
  if (setjmp(png_jmpbuf(png))) return false;
  write_png_rows(png, info, image);
  return true;
}

static bool encode_8_bit_png(const Image *image, Text *output) {
  png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
  png_infop info = png_create_info_struct(png);
  png_set_write_fn(png, output, append_png, flush_nothing);
  bool encoded = info && try_png(png, info, image);
  png_destroy_write_struct(&png, &info);
  return encoded;
}

static Image as_bytes(const Image *image) {
  uint8_t *samples = memory_new(sample_count(image), 1);
  for (size_t i = 0; i < sample_count(image); i++)
    samples[i] = (uint8_t)lrintf(sample_at(image, i, 1) * UINT8_MAX);
  return (Image){image->width, image->height, IMAGE_UINT8, samples};
}

void image_to_bytes(Image *image) {
  void *before = image->pixels;
  *image = as_bytes(image);
  free(before);
}

static bool encode_png(const Image *image, Text *output) {
  if (image->depth == IMAGE_UINT8) return encode_8_bit_png(image, output);
  Image bytes = as_bytes(image);
  bool encoded = encode_8_bit_png(&bytes, output);
  free(bytes.pixels);
  return encoded;
}

static void append_hdr(void *output, void *bytes, int size) { text_append(output, bytes, (size_t)size); }

static bool encode_hdr(const Image *image, Text *output) {
  const float largest_rgbe = 1e38F;
  float *samples = memory_new(sample_count(image), sizeof *samples);
  for (size_t i = 0; i < sample_count(image); i++) samples[i] = sample_at(image, i, largest_rgbe);
  bool encoded = stbi_write_hdr_to_func(append_hdr, output, image->width, image->height, 4, samples);
  free(samples);
  return encoded;
}

bool image_check_save_path(const char *path, Error *error) {
  if (path_has_extension(path, "png") || image_keeps_light(path)) return true;
  return error_set(error, "cannot save a picture as '%s': the name must end in .png, .exr or .hdr", path);
}

bool image_keeps_light(const char *path) {
  return path_has_extension(path, "hdr") || path_has_extension(path, "exr");
}

bool image_save(const Image *image, const char *path, Error *error) {
  if (!image_check_save_path(path, error)) return false;
  Text output = {0};
  bool encoded = path_has_extension(path, "png")   ? encode_png(image, &output)
                 : path_has_extension(path, "exr") ? image_encode_exr(image, &output)
                                                   : encode_hdr(image, &output);
  bool saved =
      encoded ? file_write(path, output.chars, output.length, error)
              : error_at(error, path, 0, "cannot encode a %d by %d picture", image->width, image->height);
  free(output.chars);
  return saved;
}
