// luster-import NAME: the program that holds Assimp, so that Luster need neither load it nor survive it.
#include "base/text.h"
#include "import/channel.h"
#include "import/flatten.h"
#include "import/scene.h"

#include <stdio.h>

typedef ARRAY(const struct aiTexture *) Images;

// Counts from 1. An embedded texture with a height holds bare pixels, which none of these formats can give.
static uint32_t number_image(Images *images, const struct aiTexture *texture) {
  if (!texture || texture->mHeight) return 0;
  for (size_t i = 0; i < images->count; i++)
    if (images->items[i] == texture) return (uint32_t)i + 1;
  ARRAY_PUSH(*images, texture);
  return (uint32_t)images->count;
}

static void send_part(const Material *material, uint32_t index_count) {
  ImportPart part = material->part;
  part.index_count = index_count;
  part.name_length = material->texture_name ? (uint32_t)strlen(material->texture_name) : 0;
  channel_send(&part, sizeof part);
  channel_send(material->texture_name, part.name_length);
}

static void send_model(FlatScene *flat) {
  const ModelData *model = &flat->model;
  Images images = {0};
  for (size_t i = 0; i < model->parts.count; i++)
    flat->materials.items[i].part.image = number_image(&images, flat->materials.items[i].embedded);
  ImportHeader header = {
      model->primitive,      model->vertex_count,    model->index_count,          model->uvs != NULL,
      model->colors != NULL, (uint32_t)images.count, (uint32_t)model->parts.count};
  size_t column = model->vertex_count * sizeof(float);
  channel_say(IMPORT_MODEL, "");
  channel_send(&header, sizeof header);
  channel_send(model->positions, 3 * column);
  channel_send(model->normals, 3 * column);
  if (model->uvs) channel_send(model->uvs, 2 * column);
  if (model->colors) channel_send(model->colors, 4 * column);
  channel_send(model->indices, model->index_count * sizeof(uint32_t));
  ARRAY_EACH (image, images) {
    channel_send(&(uint64_t){(*image)->mWidth}, sizeof(uint64_t));
    channel_send((*image)->pcData, (*image)->mWidth);
  }
  ARRAY_EACH (part, model->parts) send_part(&flat->materials.items[part->material], part->count);
  ARRAY_FREE(images);
}

static bool import(FlatScene *flat, const char *name, const ModelFormat *format, Error *error) {
  Blob file = channel_receive_file();
  if (!file.size) return error_set(error, "the file is empty");
  if (string_starts_with(file.bytes, "version https://git-lfs"))
    return error_set(error, "this is a Git LFS pointer, not the model itself");
  if (!format->prepare(&file, error)) return false;
  const struct aiScene *scene = scene_read(name, file, format, error);
  return scene && flatten_scene(flat, scene, format, error);
}

int main(int count, char **arguments) {
  const ModelFormat *format = count == 2 ? format_of(arguments[1]) : NULL;
  if (!format) {
    fputs("luster-import is started by luster. To see a model, run: luster MODEL\n", stderr);
    return 2;
  }
  channel_open();
  FlatScene flat = {0};
  Error error;
  if (import(&flat, arguments[1], format, &error))
    send_model(&flat);
  else
    channel_say(IMPORT_ERROR, error.message);
  _Exit(0); // freeing a scene face by face would only keep Luster waiting
}
