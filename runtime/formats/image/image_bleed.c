#include "base/array.h"
#include "formats/image/image_format.h"

// A breadth-first flood from every pixel that shows.
void image_bleed(Image *image) {
  size_t width = (size_t)image->width, count = width * (size_t)image->height,
         bytes = image_pixel_bytes(image->depth);
  char *pixels = image->pixels;
  bool *has_color = memory_new(count, sizeof *has_color);
  uint32_t *queue = memory_new(count, sizeof *queue), *end = queue;
  for (uint32_t i = 0; i < count; i++)
    if ((has_color[i] = image_sample(image, 4 * (size_t)i + 3) > 0)) *end++ = i;
  for (const uint32_t *from = queue; from < end; from++) {
    size_t column = *from % width;
    size_t neighbours[] = {column > 0 ? *from - 1 : count, column + 1 < width ? *from + 1 : count,
                           *from - width, *from + width};
    for (size_t *to = neighbours; to < neighbours + 4; to++) {
      if (*to >= count || has_color[*to]) continue;
      memcpy(pixels + *to * bytes, pixels + *from * bytes, bytes / 4 * 3);
      has_color[*to] = true;
      *end++ = (uint32_t)*to;
    }
  }
  free(queue);
  free(has_color);
}
