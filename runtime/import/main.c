// luster-import NAME: the program that holds TinyGLTF and Assimp, so that Luster need neither load them nor
// survive them.
#include "base/path.h"
#include "base/text.h"
#include "import/channel.h"
#include "import/flatten.h"
#include "import/gltf.h"
#include "import/scene.h"

#include <stdio.h>

static void send_block(const void *bytes, size_t size) {
  channel_send(&(uint64_t){size}, sizeof(uint64_t));
  channel_send(bytes, size);
}

static void send_model(const ModelData *model) {
  ImportHeader header = {model->vertex_count, model->index_count, 0, (uint32_t)model->images.count};
  for (int i = 0; i < ATTRIBUTE_COUNT; i++)
    header.attributes |= (uint32_t)(model->attributes[i] != NULL) << i;
  channel_say(IMPORT_MODEL, "");
  channel_send(&header, sizeof header);
  for (ModelAttribute i = 0; i < ATTRIBUTE_COUNT; i++)
    if (model->attributes[i])
      channel_send(model->attributes[i], model_attribute_width(i) * model->vertex_count * sizeof(float));
  channel_send(model->indices, model->index_count * sizeof(uint32_t));
#define SEND(list) send_block(model->list.items, model->list.count * sizeof *model->list.items);
  IMPORT_LISTS(SEND)
  ARRAY_EACH (image, model->images) {
    send_block(image->path, image->path ? strlen(image->path) : 0);
    send_block(image->embedded.bytes, image->embedded.size);
  }
}

static void read_with_assimp(ModelData *model, const char *name, Blob file, const ModelFormat *format) {
  Error error;
  const struct aiScene *scene =
      format->prepare(&file, &error) ? scene_read(name, file, format, &error) : NULL;
  if (scene && format->is_scene)
    gltf_read(model, scene_as_glb(scene), true);
  else if (!scene || !flatten_scene(model, scene, format, &error))
    channel_fail("%s", error.message);
}

int main(int count, char **arguments) {
  const char *name = count == 2 ? arguments[1] : "";
  const ModelFormat *format = format_of(name);
  if (!format && !path_has_extension(name, "gltf") && !path_has_extension(name, "glb")) {
    fputs("luster-import is started by luster. To see a model, run: luster MODEL\n", stderr);
    return 2;
  }
  channel_open();
  Blob file = channel_receive_file();
  if (!file.size) channel_fail("the file is empty");
  if (string_starts_with(file.bytes, "version https://git-lfs"))
    channel_fail("this is a Git LFS pointer, not the model itself");
  ModelData model = {0};
  if (format)
    read_with_assimp(&model, name, file, format);
  else
    gltf_read(&model, file, false);
  send_model(&model);
  _Exit(0); // freeing a scene face by face would only keep Luster waiting
}
