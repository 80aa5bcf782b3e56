// Walks the structure of the files that stb_image decodes. Left alone, it gives part of a picture for a
// half-saved TGA or GIF, loops for ever on a half-saved HDR, and names few of the variants that it lacks.
#include "formats/image/image_format.h"

#include <stdlib.h>
#include <string.h>

bool image_inspect_png(ImageFile *file) {
  if (image_has_bytes(file, 12, "CgBI", 4)) return image_unsupported(file, "Apple's CgBI encoding");
  file->width = image_big_endian(file, 16, 4);
  file->height = image_big_endian(file, 20, 4);
  file->depth = image_big_endian(file, 24, 1) == 16 ? IMAGE_UINT16 : IMAGE_UINT8;
  for (size_t at = 8;;) {
    size_t length = image_big_endian(file, at, 4);
    if (at + 12 + length > file->size) return image_cut_short(file);
    if (image_has_bytes(file, at + 4, "IEND", 4)) return true;
    if (image_has_bytes(file, at + 4, "eXIf", 4) && !file->orientation)
      file->orientation = image_exif_orientation(file->bytes + at + 8, length);
    at += 12 + length;
  }
}

enum {
  JPEG_FIRST_FRAME = 0xC0,
  JPEG_PROGRESSIVE_FRAME = 0xC2,
  JPEG_HUFFMAN_TABLES = 0xC4,
  JPEG_FIRST_ARITHMETIC = 0xC9,
  JPEG_LAST_FRAME = 0xCF,
  JPEG_SCAN = 0xDA,
  JPEG_EXIF = 0xE1,
};

static bool inspect_jpeg_frame(ImageFile *file, uint32_t marker, size_t at) {
  if (marker >= JPEG_FIRST_ARITHMETIC) return image_unsupported(file, "arithmetic coding");
  if (marker > JPEG_PROGRESSIVE_FRAME) return image_unsupported(file, "lossless or hierarchical coding");
  if (image_big_endian(file, at, 1) != 8) return image_unsupported(file, "12-bit samples");
  file->height = image_big_endian(file, at + 1, 2);
  file->width = image_big_endian(file, at + 3, 2);
  return file->height > 0 || image_unsupported(file, "its height given after the picture");
}

bool image_inspect_jpeg(ImageFile *file) {
  bool has_tables = false;
  size_t at = 2;
  for (uint32_t marker = 0; marker != JPEG_SCAN;) {
    while (at < file->size && file->bytes[at] != 0xFF) at++;
    while (at < file->size && file->bytes[at] == 0xFF) at++;
    marker = image_big_endian(file, at, 1);
    size_t body = at + 3, end = at + 1 + image_big_endian(file, at + 1, 2);
    if (body > file->size || end > file->size) return image_cut_short(file);
    if (end < body) return image_damaged(file, "bad segment length");
    if (marker == JPEG_HUFFMAN_TABLES) {
      has_tables = true;
    } else if (marker >= JPEG_FIRST_FRAME && marker <= JPEG_LAST_FRAME) {
      if (file->height) return image_damaged(file, "two frame headers");
      if (!inspect_jpeg_frame(file, marker, body)) return false;
    } else if (marker == JPEG_EXIF && !file->orientation && image_has_bytes(file, body, "Exif", 5)) {
      file->orientation = image_exif_orientation(file->bytes + body, end - body);
    }
    at = end;
  }
  if (!memmem(file->bytes + at, file->size - at, "\xFF\xD9", 2)) return image_cut_short(file);
  return has_tables || image_unsupported(file, "no Huffman tables (a Motion JPEG frame)");
}

static size_t gif_palette_size(const ImageFile *file, size_t flags_at) {
  uint32_t flags = image_little_endian(file, flags_at, 1);
  return flags & 0x80 ? (size_t)6 << (flags & 7) : 0;
}

static size_t skip_gif_blocks(const ImageFile *file, size_t at) {
  while (at < file->size && file->bytes[at]) at += 1 + (size_t)file->bytes[at];
  return at + 1;
}

static size_t skip_gif_extensions(const ImageFile *file, size_t at) {
  while (image_has_bytes(file, at, "!", 1)) at = skip_gif_blocks(file, at + 2);
  return at;
}

static size_t first_gif_frame(const ImageFile *file) {
  return skip_gif_extensions(file, 13 + gif_palette_size(file, 10));
}

static size_t skip_gif_frame(const ImageFile *file, size_t at) {
  return skip_gif_blocks(file, at + 11 + gif_palette_size(file, at + 9));
}

bool image_inspect_gif(ImageFile *file) {
  file->width = image_little_endian(file, 6, 2);
  file->height = image_little_endian(file, 8, 2);
  size_t at = first_gif_frame(file);
  if (at >= file->size) return image_cut_short(file);
  if (file->bytes[at] != ',') return image_damaged(file, "no first frame");
  return skip_gif_frame(file, at) <= file->size || image_cut_short(file);
}

bool image_is_animated_gif(const ImageFile *file) {
  size_t second = skip_gif_extensions(file, skip_gif_frame(file, first_gif_frame(file)));
  return image_has_bytes(file, 0, "GIF8", 4) && image_has_bytes(file, second, ",", 1);
}

static bool has_tga_packets(const ImageFile *file, size_t at, size_t pixel_size) {
  for (int64_t left = file->width * file->height; left > 0;) {
    if (at >= file->size) return false;
    int64_t run = (file->bytes[at] & 0x7F) + 1;
    if (run > left) run = left;
    at += 1 + pixel_size * (file->bytes[at] & 0x80 ? 1 : (size_t)run);
    left -= run;
  }
  return at <= file->size;
}

bool image_inspect_tga(ImageFile *file) {
  enum { HEADER_SIZE = 18, MAPPED = 1, GREY = 3, RUN_LENGTH = 8, RIGHT_TO_LEFT = 0x10, INTERLEAVED = 0xC0 };
  if (file->size < HEADER_SIZE) return image_cut_short(file);
  const uint8_t *header = file->bytes;
  int kind = header[2] & ~RUN_LENGTH, bits = header[16];
  bool has_palette = header[1];
  if (kind < MAPPED || kind > GREY) return image_unsupported(file, "an unknown image type");
  if (bits != 8 && bits != 15 && bits != 16 && bits != 24 && bits != 32)
    return image_unsupported(file, "pixels of other than 8, 15, 16, 24 or 32 bits");
  if (has_palette != (kind == MAPPED)) return image_unsupported(file, "a missing or unused palette");
  if (has_palette && image_little_endian(file, 3, 2)) return image_unsupported(file, "an offset palette");
  if (header[17] & INTERLEAVED) return image_unsupported(file, "interleaved rows");
  file->width = image_little_endian(file, 12, 2);
  file->height = image_little_endian(file, 14, 2);
  file->orientation = header[17] & RIGHT_TO_LEFT ? 2 : 1;

  size_t palette_size = has_palette ? image_little_endian(file, 5, 2) * (((size_t)header[7] + 7) / 8) : 0;
  size_t at = HEADER_SIZE + header[0] + palette_size, pixel_size = ((size_t)bits + 7) / 8;
  bool whole = header[2] & RUN_LENGTH ? has_tga_packets(file, at, pixel_size)
                                      : at + (size_t)(file->width * file->height) * pixel_size <= file->size;
  return whole || image_cut_short(file);
}

static bool inspect_hdr_runs(const ImageFile *file, size_t at) {
  for (int64_t row = 0; row < file->height; row++) {
    if (at + 4 > file->size) return image_cut_short(file);
    if (image_big_endian(file, at, 4) != (0x02020000 | file->width)) return image_damaged(file, "bad row");
    at += 4;
    for (int64_t left = 4 * file->width; left > 0;) {
      if (at >= file->size) return image_cut_short(file);
      uint8_t code = file->bytes[at];
      left -= code > 128 ? code - 128 : code;
      at += code > 128 ? 2 : 1 + (size_t)code;
    }
  }
  return at <= file->size || image_cut_short(file);
}

static bool inspect_hdr_pixels(const ImageFile *file, size_t at) {
  bool has_runs = file->width >= 8 && file->width < 0x8000 && image_big_endian(file, at, 3) >> 7 == 0x0404;
  if (has_runs) return inspect_hdr_runs(file, at);
  for (size_t pixel = at; pixel < file->size; pixel += 4)
    if (image_has_bytes(file, pixel, "\1\1\1", 3))
      return image_unsupported(file, "the old run-length coding");
  return (int64_t)(file->size - at) / 4 / file->width >= file->height || image_cut_short(file);
}

bool image_inspect_hdr(ImageFile *file) {
  file->depth = IMAGE_FLOAT;
  const char *text = (const char *)file->bytes, *gap = memmem(text, file->size, "\n\n", 2);
  const char *end = gap ? memchr(gap + 2, '\n', file->size - (size_t)(gap + 2 - text)) : NULL;
  if (!end) return image_cut_short(file);
  if (memmem(text, (size_t)(gap - text), "_rle_xyze", 9)) return image_unsupported(file, "XYZE colours");

  char line[64] = "", *rest = line;
  if (end - gap < (ptrdiff_t)sizeof line) memcpy(line, gap + 2, (size_t)(end - gap - 2));
  if (strncmp(rest, "-Y ", 3) == 0) file->height = strtol(rest + 3, &rest, 10);
  rest += strspn(rest, " ");
  if (rest == line || strncmp(rest, "+X ", 3) != 0)
    return image_unsupported(file, "a row order other than -Y +X");
  file->width = strtol(rest + 3, NULL, 10);
  if (file->width < 1 || file->height < 1) return image_damaged(file, "it has no pixels");
  return inspect_hdr_pixels(file, (size_t)(end + 1 - text));
}
