#include "assets/cubemap.h"

#include "assets/load.h"
#include "base/path.h"
#include "gpu/device.h"

static bool read_image(Image *image, const char *path, Watch *watch, Error *error) {
  Blob file;
  if (!watch_read(watch, path, IMAGE_MAX_FILE_BYTES, &file, error)) return false;
  bool decoded = image_decode(image, file.bytes, file.size, path, gpu_limits()->max_texture_size, error);
  free(file.bytes);
  return decoded;
}

static size_t face_bytes(const Image *cube) {
  return (size_t)cube->width * (size_t)cube->height * image_pixel_bytes(cube->depth);
}

// A cube is an image of one face's size, whose pixels run on through all six.
static bool make_cube(Image *cube, int side, ImageDepth depth, Error *error) {
  *cube = (Image){side, side, depth, NULL};
  if (!gpu_memory_admit(CUBE_FACES * face_bytes(cube), error)) return false;
  cube->pixels = memory_new(CUBE_FACES, face_bytes(cube));
  return true;
}

static bool read_panorama(Image *cube, const char *path, Watch *watch, Error *error) {
  Image image;
  if (!read_image(&image, path, watch, error)) return false;
  bool fits = abs(image.width - 2 * image.height) <= 1 + image.width / 100 ||
              error_at(error, path, 0, "a panorama must be twice as wide as it is tall, but this is %dx%d",
                       image.width, image.height);
  bool made = fits && make_cube(cube, (image.width + 3) / 4, image.depth, error);
  if (made) panorama_to_faces(&image, cube->width, cube->pixels);
  free(image.pixels);
  return made;
}

static bool add_face(Image *cube, size_t face, const Image *image, const char *path, Error *error) {
  static const char *const DEPTHS[] = {
      [IMAGE_UINT8] = "8-bit", [IMAGE_UINT16] = "16-bit", [IMAGE_FLOAT] = "HDR"};
  if (image->width != image->height)
    return error_at(error, path, 0, "a cube map's face must be square, but this is %dx%d", image->width,
                    image->height);
  if (!cube->pixels && !make_cube(cube, image->width, image->depth, error)) return false;
  if (image->width != cube->width || image->depth != cube->depth)
    return error_at(
        error, path, 0, "a cube map's faces must be alike, but this is %dx%d %s and the first is %dx%d %s",
        image->width, image->height, DEPTHS[image->depth], cube->width, cube->height, DEPTHS[cube->depth]);
  memcpy((char *)cube->pixels + face * face_bytes(cube), image->pixels, face_bytes(cube));
  return true;
}

static bool read_faces(Image *cube, const char *const *paths, Watch *watch, Error *error) {
  for (size_t face = 0; face < CUBE_FACES; face++) {
    Image image;
    if (!read_image(&image, paths[face], watch, error)) return false;
    bool added = add_face(cube, face, &image, paths[face], error);
    free(image.pixels);
    if (!added) return false;
  }
  return true;
}

// Unlike a flat texture's, a face's first row is its top one.
static void *read_cubemap(const AssetRequest *request, Watch *watch, Error *error) {
  Image cube = {0};
  Texture *texture = NULL;
  if (request->paths[1] ? read_faces(&cube, request->paths, watch, error)
                        : read_panorama(&cube, request->paths[0], watch, error)) {
    PixelLayout layout;
    TextureSpec spec = image_texture_spec(&cube, request->texture, &layout);
    spec.shape = SHAPE_CUBE;
    texture = texture_new(&spec, cube.pixels, layout, error);
  }
  free(cube.pixels);
  return texture_named(texture, "%s", path_name(request->paths[0]));
}

static void adopt_cubemap(void *texture, void *fresh) { texture_swap(texture, fresh); }

Texture *load_cubemap(const char *const paths[CUBE_FACES], TextureOptions options, Error *error) {
  static const AssetKind KIND = {.load = read_cubemap, .adopt = adopt_cubemap};
  AssetRequest request = {.kind = &KIND, .texture = options};
  for (int face = 0; face < CUBE_FACES; face++) request.paths[face] = paths[face];
  return asset_load(&request, error);
}
