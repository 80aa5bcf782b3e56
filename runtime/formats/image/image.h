// Pictures in memory, decoded from and encoded to files. The holder of an Image frees `pixels`.
#pragma once

#include "base/error.h"

#include <stddef.h>
#include <stdint.h>

enum { IMAGE_MAX_FILE_BYTES = 1 << 30, IMAGE_MAX_PIXELS = 1 << 28 };

typedef enum { IMAGE_UINT8, IMAGE_UINT16, IMAGE_FLOAT } ImageDepth;

// RGBA with straight alpha, top row first.
typedef struct {
  int width, height;
  ImageDepth depth;
  void *pixels;
} Image;

// Gives the whole upright picture or an error, never a part. The format is told from the bytes; `path` names
// the file in errors and marks a TGA, which has no signature. A side over `max_side` is refused before
// decoding. An animation gives its first frame.
bool image_decode(Image *image, const void *bytes, size_t size, const char *path, int max_side, Error *error);
bool image_size_fits(int64_t width, int64_t height, const char *path, int max_side, Error *error);
// Whether image_save can write this name: `.png`, `.exr` or `.hdr`, in any case.
bool image_check_save_path(const char *path, Error *error);
// Whether that format holds colours above 1.
bool image_keeps_light(const char *path);
// Writes an image of any depth. A PNG is 8-bit, and has no alpha channel when every pixel is opaque.
bool image_save(const Image *image, const char *path, Error *error);
// Whether the extension, in any case, is an image format's, be it one that image_decode refuses.
bool image_is_image_path(const char *path);
size_t image_pixel_bytes(ImageDepth depth);
void image_flip(Image *image);
// Makes it 8-bit, as a PNG holds it.
void image_to_bytes(Image *image);
// Gives each clear pixel the colour of the nearest that is not, so that filtering brings in no dark fringe.
void image_bleed(Image *image);
