// Flipping and turning pictures, and reading the EXIF tag that asks for it.
#include "base/memory.h"
#include "formats/image/image_format.h"

#include <libexif/exif-data.h>
#include <string.h>

static ExifData *parse_exif(const uint8_t *exif, size_t size) {
  static const char prefix[] = "Exif\0";
  size_t missing = size >= sizeof prefix && memcmp(exif, prefix, sizeof prefix) == 0 ? 0 : sizeof prefix;
  uint8_t *block = memory_new(missing + size, 1);
  memcpy(block, prefix, missing);
  memcpy(block + missing, exif, size);
  ExifData *data = exif_data_new_from_data(block, (unsigned)(missing + size));
  free(block);
  return data;
}

int image_exif_orientation(const uint8_t *exif, size_t size) {
  ExifData *data = parse_exif(exif, size);
  if (!data) return 0;
  ExifEntry *entry = exif_content_get_entry(data->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION);
  bool valid = entry && entry->format == EXIF_FORMAT_SHORT && entry->size >= 2;
  int orientation = valid ? exif_get_short(entry->data, exif_data_get_byte_order(data)) : 0;
  exif_data_unref(data);
  return orientation;
}

void image_flip(Image *image) {
  size_t row_size = (size_t)image->width * image_pixel_bytes(image->depth);
  uint8_t *rows = image->pixels, *spare = memory_new(row_size, 1);
  for (size_t y = 0; y < (size_t)image->height / 2; y++) {
    uint8_t *upper = rows + y * row_size, *lower = rows + ((size_t)image->height - 1 - y) * row_size;
    memcpy(spare, upper, row_size);
    memcpy(upper, lower, row_size);
    memcpy(lower, spare, row_size);
  }
  free(spare);
}

void image_orient(Image *image, int orientation) {
  if (orientation < 2 || orientation > 8) return;
  bool transposed = orientation >= 5;
  bool from_right = orientation == 2 || orientation == 3 || orientation >= 7;
  bool from_bottom = orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7;
  ptrdiff_t words = (ptrdiff_t)(image_pixel_bytes(image->depth) / 4), row = words * image->width;
  ptrdiff_t start = (from_right ? row - words : 0) + (from_bottom ? row * (image->height - 1) : 0);
  ptrdiff_t across = from_right ? -words : words, down = from_bottom ? -row : row;
  ptrdiff_t x_step = transposed ? down : across, y_step = transposed ? across : down;

  Image upright = {transposed ? image->height : image->width, transposed ? image->width : image->height,
                   image->depth, memory_new((size_t)(row * image->height), 4)};
  const uint8_t *source = image->pixels;
  uint8_t *target = upright.pixels;
  for (ptrdiff_t y = 0; y < upright.height; y++)
    for (ptrdiff_t x = 0; x < upright.width; x++)
      for (ptrdiff_t word = 0; word < words; word++, target += 4)
        memcpy(target, source + 4 * (start + x * x_step + y * y_step + word), 4);
  free(image->pixels);
  *image = upright;
}
