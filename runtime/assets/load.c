#include "assets/load.h"

#include "base/embedded.h"
#include "base/path.h"
#include "base/text.h"
#include "gpu/device.h"

#include <stdio.h>

TextureSpec image_texture_spec(const Image *image, TextureOptions options, PixelLayout *layout) {
  static const Format FORMATS[] = {
      [IMAGE_UINT8] = FORMAT_RGBA8, [IMAGE_UINT16] = FORMAT_RGBA16, [IMAGE_FLOAT] = FORMAT_RGBA32F};
  bool srgb = options.srgb && image->depth != IMAGE_FLOAT; // floats are linear already
  *layout = format_layout(FORMATS[image->depth]);
  return (TextureSpec){.width = image->width,
                       .height = image->height,
                       .format = srgb ? FORMAT_RGBA8 : FORMATS[image->depth],
                       .filter = options.filter,
                       .wrap = options.wrap,
                       .mipmaps = options.mipmaps,
                       .srgb = srgb};
}

static Texture *upload_image(Image *image, TextureOptions options, Error *error) {
  PixelLayout layout;
  TextureSpec spec = image_texture_spec(image, options, &layout);
  if (!options.flip) image_flip(image);
  return texture_new(&spec, image->pixels, layout, error);
}

static void *read_texture(const AssetRequest *request, Watch *watch, Error *error) {
  const char *path = request->paths[0];
  Blob file;
  if (!watch_read(watch, path, IMAGE_MAX_FILE_BYTES, &file, error)) return NULL;
  Image image;
  bool decoded = image_decode(&image, file.bytes, file.size, path, gpu_limits()->max_texture_size, error);
  free(file.bytes);
  if (!decoded) return NULL;
  Texture *texture = upload_image(&image, request->texture, error);
  free(image.pixels);
  if (texture) texture->is_upside_down = request->texture.flip;
  return texture_named(texture, "%s", path_name(path));
}

static void adopt_texture(void *object, void *fresh) {
  Texture *texture = object;
  texture_swap(texture, fresh);
  texture->has_additive_color = false; // a capture may have set it
}

Texture *load_texture(const char *path, TextureOptions options, Error *error) {
  static const AssetKind KIND = {.load = read_texture, .adopt = adopt_texture};
  return asset_load(&(AssetRequest){&KIND, {path}, .texture = options}, error);
}

Texture *load_needed_texture(const char *path, TextureOptions options, Watch *watch, Error *error) {
  Texture *texture = load_texture(path, options, error);
  Blob unused;
  Error ignored;
  if (!texture && watch && watch_read(watch, path, IMAGE_MAX_FILE_BYTES, &unused, &ignored))
    free(unused.bytes);
  return texture;
}

enum { SHADER_OVERHEAD = 1 << 20 };

static void *read_shader(const AssetRequest *request, Watch *watch, Error *error) {
  StageSpec stages[GLSL_STAGES];
  for (int i = 0; i < GLSL_STAGES; i++)
    stages[i] = (StageSpec){request->paths[i], .declarations = request->text};
  return shader_build(stages, request->flags, watch, error);
}

static void adopt_shader(void *shader, void *fresh) {
  objects_finish_deferred();
  shader_set_code(shader, ((Shader *)fresh)->code);
  shader_link_values(shader);
}

static void forget_shader_state(void *shader) { shader_forget_state(shader); }

static const AssetKind SHADER_KIND = {.load = read_shader,
                                      .adopt = adopt_shader,
                                      .overhead = SHADER_OVERHEAD,
                                      .forget_state = forget_shader_state,
                                      .hashes_itself = true};

Shader *load_shader(const char *const paths[GLSL_STAGES], unsigned flags, Error *error) {
  _Static_assert((int)GLSL_STAGES <= ASSET_MAX_PATHS, "a request holds a path for each stage");
  AssetRequest request = {.kind = &SHADER_KIND, .flags = flags};
  memcpy(request.paths, paths, GLSL_STAGES * sizeof *paths);
  return asset_load(&request, error);
}

Shader *load_rule(const char *path, const char *declarations, Error *error) {
  return asset_load(
      &(AssetRequest){&SHADER_KIND, {[GLSL_FRAGMENT] = path}, .flags = SHADER_IS_RULE, .text = declarations},
      error);
}

#define EFFECTS_FOLDER "shaders/effects/"

enum { MAX_EFFECTS = 64, MAX_EFFECT_NAME = 48 };

const char *const *builtin_effect_names(void) {
  static struct {
    char storage[MAX_EFFECTS][MAX_EFFECT_NAME];
    const char *names[MAX_EFFECTS + 1];
  } list;
  if (list.names[0]) return list.names;
  int count = 0;
  for (const EmbeddedFile *file = embedded_files; file->name && count < MAX_EFFECTS; file++)
    if (sscanf(file->name, EFFECTS_FOLDER "%47[^.]", list.storage[count]) == 1)
      list.names[count] = list.storage[count], count++;
  return list.names;
}

static void *read_builtin_effect(const AssetRequest *request, Watch *watch, Error *error) {
  char *name = string_format(EFFECTS_FOLDER "%s.fs", request->paths[0]);
  const EmbeddedFile *file = embedded_find(name);
  free(name);
  return shader_build((StageSpec[GLSL_STAGES]){{0}, {file->name, file->bytes, 1, NULL}}, SHADER_IS_BUILT_IN,
                      watch, error);
}

Shader *load_builtin_effect(const char *name, Error *error) {
  static const AssetKind KIND = {.load = read_builtin_effect,
                                 .adopt = adopt_shader,
                                 .overhead = SHADER_OVERHEAD,
                                 .forget_state = forget_shader_state,
                                 .hashes_itself = true};
  return asset_load(&(AssetRequest){.kind = &KIND, .paths = {name}}, error);
}
