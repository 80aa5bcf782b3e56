// The steps of image_decode: a format is inspected, then decoded, then turned upright.
#pragma once

#include "base/text.h"
#include "formats/image/image.h"

#include <stdint.h>

// A file being read. Inspection fills everything after `error`.
typedef struct {
  const uint8_t *bytes;
  size_t size;
  const char *path, *format;
  Error *error;
  int64_t width, height; // as stored
  ImageDepth depth;
  int orientation; // EXIF's 1 to 8; anything else means as stored
} ImageFile;

// Each checks that the file is whole and of a variant that its decoder reads rightly.
bool image_inspect_png(ImageFile *file);
bool image_inspect_jpeg(ImageFile *file);
bool image_inspect_gif(ImageFile *file);
bool image_inspect_tga(ImageFile *file);
bool image_inspect_hdr(ImageFile *file);
bool image_inspect_bmp(ImageFile *file);
bool image_inspect_webp(ImageFile *file);
bool image_inspect_exr(ImageFile *file);
bool image_check_size(const ImageFile *file, int max_side);
bool image_is_animated_gif(const ImageFile *file);

// Each returns RGBA pixels of the inspected size and depth for the caller to free, or NULL.
void *image_decode_stb(const ImageFile *file);
void *image_decode_gif(const ImageFile *file);
void *image_decode_tga(const ImageFile *file);
void *image_decode_bmp(const ImageFile *file);
void *image_decode_webp(const ImageFile *file);
void *image_decode_exr(const ImageFile *file);

bool image_encode_exr(const Image *image, Text *output);
// One channel of one pixel, counting along the rows.
float image_sample(const Image *image, size_t index);

// These three fill the file's error and return false.
bool image_cut_short(const ImageFile *file);
bool image_damaged(const ImageFile *file, const char *cause);
bool image_unsupported(const ImageFile *file, const char *variant);

bool image_has_bytes(const ImageFile *file, size_t offset, const char *bytes, size_t count);
// Unsigned numbers of up to four bytes. Bytes past the end read as zero.
uint32_t image_little_endian(const ImageFile *file, size_t offset, size_t count);
uint32_t image_big_endian(const ImageFile *file, size_t offset, size_t count);

// The orientation in an EXIF block, with or without its "Exif" prefix; 0 when it has none.
int image_exif_orientation(const uint8_t *exif, size_t size);
void image_orient(Image *image, int orientation);
