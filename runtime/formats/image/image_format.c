#include "formats/image/image_format.h"

#include <inttypes.h>
#include <string.h>

bool image_cut_short(const ImageFile *file) {
  return error_at(file->error, file->path, 0, "this %s file is cut short: it may be only partly saved",
                  file->format);
}

bool image_damaged(const ImageFile *file, const char *cause) {
  return error_at(file->error, file->path, 0, "this %s file is damaged or only partly saved (%s)",
                  file->format, cause);
}

bool image_unsupported(const ImageFile *file, const char *variant) {
  return error_at(file->error, file->path, 0, "%s with %s is not supported: save it as an ordinary %s",
                  file->format, variant, file->depth == IMAGE_FLOAT ? "RGBE file" : "PNG");
}

bool image_has_bytes(const ImageFile *file, size_t offset, const char *bytes, size_t count) {
  return offset <= file->size && count <= file->size - offset &&
         memcmp(file->bytes + offset, bytes, count) == 0;
}

static uint32_t byte_at(const ImageFile *file, size_t offset) {
  return offset < file->size ? file->bytes[offset] : 0;
}

uint32_t image_little_endian(const ImageFile *file, size_t offset, size_t count) {
  uint32_t value = 0;
  for (size_t i = count; i-- > 0;) value = value << 8 | byte_at(file, offset + i);
  return value;
}

uint32_t image_big_endian(const ImageFile *file, size_t offset, size_t count) {
  uint32_t value = 0;
  for (size_t i = 0; i < count; i++) value = value << 8 | byte_at(file, offset + i);
  return value;
}

float image_sample(const Image *image, size_t index) {
  if (image->depth == IMAGE_UINT8) return (float)((const uint8_t *)image->pixels)[index] / UINT8_MAX;
  if (image->depth == IMAGE_UINT16) return (float)((const uint16_t *)image->pixels)[index] / UINT16_MAX;
  return ((const float *)image->pixels)[index];
}

bool image_size_fits(int64_t width, int64_t height, const char *path, int max_side, Error *error) {
  bool is_too_wide = width > max_side || height > max_side;
  return (!is_too_wide && width * height <= IMAGE_MAX_PIXELS) ||
         error_at(error, path, 0,
                  "the picture is too large at %" PRId64 " by %" PRId64 ": the limit is %d pixels %s", width,
                  height, is_too_wide ? max_side : IMAGE_MAX_PIXELS, is_too_wide ? "a side" : "in all");
}

bool image_check_size(const ImageFile *file, int max_side) {
  if (file->width < 1 || file->height < 1) return image_damaged(file, "it has no pixels");
  return image_size_fits(file->width, file->height, file->path, max_side, file->error);
}
