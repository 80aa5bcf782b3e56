// Decoding through stb_image.
#include "base/memory.h"
#include "formats/image/image_format.h"

#include <stb_image.h>

static void *load(const ImageFile *file, int *width, int *height) {
  int size = (int)file->size, channels;
  switch (file->depth) {
  case IMAGE_UINT16: return stbi_load_16_from_memory(file->bytes, size, width, height, &channels, 4);
  case IMAGE_FLOAT: return stbi_loadf_from_memory(file->bytes, size, width, height, &channels, 4);
  default: return stbi_load_from_memory(file->bytes, size, width, height, &channels, 4);
  }
}

void *image_decode_stb(const ImageFile *file) {
  int width, height;
  void *pixels = load(file, &width, &height);
  if (pixels && width == file->width && height == file->height) return pixels;
  const char *cause = pixels ? "two different sizes" : stbi_failure_reason();
  image_damaged(file, cause && cause[0] ? cause : "bad data");
  free(pixels);
  return NULL;
}

// stb_image fills round a small first frame with the background colour's red and blue swapped. With no
// background it leaves that margin clear, as browsers do.
void *image_decode_gif(const ImageFile *file) {
  enum { BACKGROUND_INDEX = 11 };
  uint8_t *bytes = memory_copy(file->bytes, file->size);
  bytes[BACKGROUND_INDEX] = 0;
  ImageFile plain = *file;
  plain.bytes = bytes;
  void *pixels = image_decode_stb(&plain);
  free(bytes);
  return pixels;
}

// Some programs write 32-bit pixels, declare no alpha bits and leave the fourth byte zero.
void *image_decode_tga(const ImageFile *file) {
  uint8_t *pixels = image_decode_stb(file);
  if (!pixels || file->bytes[17] & 0x0F) return pixels;
  size_t size = (size_t)(file->width * file->height) * 4;
  for (size_t i = 3; i < size; i += 4)
    if (pixels[i]) return pixels;
  for (size_t i = 3; i < size; i += 4) pixels[i] = 255;
  return pixels;
}
