#include "formats/image/panorama.h"

#include <math.h>
#include <stdint.h>

// Each face's middle, and the ways that s and t grow, from the OpenGL specification's table of cube map
// faces.
static const float AXES[CUBE_FACES][3][3] = {
    {{1, 0, 0}, {0, 0, -1}, {0, -1, 0}}, {{-1, 0, 0}, {0, 0, 1}, {0, -1, 0}},
    {{0, 1, 0}, {1, 0, 0}, {0, 0, 1}},   {{0, -1, 0}, {1, 0, 0}, {0, 0, -1}},
    {{0, 0, 1}, {1, 0, 0}, {0, -1, 0}},  {{0, 0, -1}, {-1, 0, 0}, {0, -1, 0}},
};

static float load(const Image *image, size_t index) {
  if (image->depth == IMAGE_UINT8) return ((const uint8_t *)image->pixels)[index];
  if (image->depth == IMAGE_UINT16) return ((const uint16_t *)image->pixels)[index];
  return ((const float *)image->pixels)[index];
}

static void store(void *pixels, ImageDepth depth, size_t index, float value) {
  if (depth == IMAGE_UINT8) ((uint8_t *)pixels)[index] = (uint8_t)lrintf(value);
  if (depth == IMAGE_UINT16) ((uint16_t *)pixels)[index] = (uint16_t)lrintf(value);
  if (depth == IMAGE_FLOAT) ((float *)pixels)[index] = value;
}

// Blends the four nearest pixels, across the seam at the back too.
static void look(const Image *image, const float way[3], float color[4]) {
  float x = (0.5F + atan2f(way[0], -way[2]) / (2 * (float)M_PI)) * (float)image->width - 0.5F;
  float y =
      atan2f(sqrtf(way[0] * way[0] + way[2] * way[2]), way[1]) / (float)M_PI * (float)image->height - 0.5F;
  float left = floorf(x), top = floorf(y);
  for (int corner = 0; corner < 4; corner++) {
    int column = ((int)left + corner % 2 + image->width) % image->width, row = (int)top + corner / 2;
    row = row < 0 ? 0 : row < image->height ? row : image->height - 1;
    float weight = (corner % 2 ? x - left : 1 - (x - left)) * (corner / 2 ? y - top : 1 - (y - top));
    size_t first = 4 * ((size_t)row * (size_t)image->width + (size_t)column);
    for (size_t i = 0; i < 4; i++) color[i] += weight * load(image, first + i);
  }
}

void panorama_to_faces(const Image *panorama, int side, void *faces) {
  size_t index = 0;
  for (int row = 0; row < CUBE_FACES * side; row++) {
    const float(*axes)[3] = AXES[row / side];
    for (int column = 0; column < side; column++) {
      float s = (float)(2 * column + 1) / (float)side - 1,
            t = (float)(2 * (row % side) + 1) / (float)side - 1;
      float way[3], color[4] = {0};
      for (int i = 0; i < 3; i++) way[i] = axes[0][i] + s * axes[1][i] + t * axes[2][i];
      look(panorama, way, color);
      for (int i = 0; i < 4; i++) store(faces, panorama->depth, index++, color[i]);
    }
  }
}
