// BMP has seven headers, and stb_image misreads or refuses several, and any gap before the pixels. So every
// file is restated with the version 4 header before it is decoded.
#include "base/memory.h"
#include "formats/image/image_format.h"

#include <string.h>

enum { FILE_HEADER = 14, CORE_HEADER = 12, INFO_HEADER = 40, ALPHA_HEADER = 56, V4_HEADER = 108 };
enum { OS2_HEADER = 64, MASKS_AT = FILE_HEADER + INFO_HEADER };
enum { PLAIN = 0, RLE8 = 1, RLE4 = 2, MASKED = 3, ALPHA_MASKED = 6 };

typedef struct {
  int64_t width, height; // a negative height means top row first
  uint32_t header_size, bits, compression, masks[4];
  size_t pixels_at, row_size;
} Bmp;

static bool is_masked(const Bmp *bmp) {
  return (bmp->compression == MASKED || bmp->compression == ALPHA_MASKED) &&
         (bmp->bits == 16 || bmp->bits == 32);
}

static Bmp read_header(const ImageFile *file) {
  Bmp bmp = {.pixels_at = image_little_endian(file, 10, 4), .header_size = image_little_endian(file, 14, 4)};
  size_t side_size = bmp.header_size == CORE_HEADER ? 2 : 4;
  bmp.width = (int32_t)image_little_endian(file, 18, side_size);
  bmp.height = (int32_t)image_little_endian(file, 18 + side_size, side_size);
  bmp.bits = image_little_endian(file, 20 + 2 * side_size, 2);
  bmp.compression = bmp.header_size >= INFO_HEADER ? image_little_endian(file, 30, 4) : PLAIN;
  bmp.row_size = (size_t)((bmp.width * bmp.bits + 31) / 32 * 4);
  size_t mask_count = bmp.header_size >= ALPHA_HEADER || bmp.compression == ALPHA_MASKED ? 4 : 3;
  for (size_t i = 0; i < mask_count && is_masked(&bmp); i++)
    bmp.masks[i] = image_little_endian(file, MASKS_AT + 4 * i, 4);
  return bmp;
}

static bool check_variant(const ImageFile *file, const Bmp *bmp) {
  if (bmp->compression == RLE8 || bmp->compression == RLE4)
    return image_unsupported(file, "run-length (RLE) compression");
  if (bmp->compression != PLAIN && !is_masked(bmp))
    return image_unsupported(file,
                             bmp->header_size == OS2_HEADER ? "OS/2 compression" : "JPEG or PNG inside");
  uint32_t bits = bmp->bits;
  if (bits != 1 && bits != 4 && bits != 8 && bits != 16 && bits != 24 && bits != 32)
    return image_unsupported(file, "pixels of other than 1, 4, 8, 16, 24 or 32 bits");
  for (size_t i = 0; i < 4; i++) {
    uint32_t mask = bmp->masks[i];
    if (mask && mask >> __builtin_ctz(mask) > 255) return image_unsupported(file, "channels of over 8 bits");
  }
  return true;
}

bool image_inspect_bmp(ImageFile *file) {
  Bmp bmp = read_header(file);
  size_t headers_end = FILE_HEADER + (size_t)bmp.header_size;
  if (file->size < FILE_HEADER + CORE_HEADER || file->size < headers_end || file->size < bmp.pixels_at)
    return image_cut_short(file);
  if (bmp.header_size < CORE_HEADER || bmp.pixels_at < headers_end || bmp.width < 1)
    return image_damaged(file, "bad header");
  if (!check_variant(file, &bmp)) return false;
  file->width = bmp.width;
  file->height = llabs(bmp.height);
  size_t padding = bmp.row_size - (size_t)(bmp.width * bmp.bits + 7) / 8; // the last row may lack it
  return (file->size - bmp.pixels_at + padding) / bmp.row_size >= (size_t)file->height ||
         image_cut_short(file);
}

static void put_number(uint8_t *bytes, uint32_t value) {
  for (int i = 0; i < 4; i++) bytes[i] = (uint8_t)(value >> 8 * i);
}

static void write_header(uint8_t *bytes, const Bmp *bmp, size_t pixels_at) {
  bytes[0] = 'B';
  bytes[1] = 'M';
  put_number(bytes + 10, (uint32_t)pixels_at);
  put_number(bytes + 14, V4_HEADER);
  put_number(bytes + 18, (uint32_t)bmp->width);
  put_number(bytes + 22, (uint32_t)bmp->height);
  put_number(bytes + 26, bmp->bits << 16 | 1); // one plane
  put_number(bytes + 30, is_masked(bmp) ? MASKED : PLAIN);
  for (size_t i = 0; i < 4; i++) put_number(bytes + MASKS_AT + 4 * i, bmp->masks[i]);
}

static void write_palette(uint8_t *palette, size_t colors, const ImageFile *file, const Bmp *bmp) {
  size_t entry_size = bmp->header_size == CORE_HEADER ? 3 : 4, at = FILE_HEADER + (size_t)bmp->header_size;
  for (size_t i = 0; i < colors && at + entry_size <= bmp->pixels_at; i++, at += entry_size)
    memcpy(palette + 4 * i, file->bytes + at, 3);
}

void *image_decode_bmp(const ImageFile *file) {
  Bmp bmp = read_header(file);
  size_t colors = bmp.bits <= 8 ? (size_t)1 << bmp.bits : 0, pixels_at = FILE_HEADER + V4_HEADER + 4 * colors;
  ImageFile restated = *file;
  restated.size = pixels_at + file->size - bmp.pixels_at;
  uint8_t *bytes = memory_new(restated.size, 1);
  write_header(bytes, &bmp, pixels_at);
  write_palette(bytes + FILE_HEADER + V4_HEADER, colors, file, &bmp);
  memcpy(bytes + pixels_at, file->bytes + bmp.pixels_at, file->size - bmp.pixels_at);
  restated.bytes = bytes;
  void *pixels = image_decode_stb(&restated);
  free(bytes);
  return pixels;
}
