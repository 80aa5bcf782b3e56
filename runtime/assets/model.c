#include "assets/model.h"

#include "assets/load.h"
#include "base/log.h"
#include "base/path.h"
#include "base/versions.h"
#include "formats/image/image.h"
#include "formats/model/model_data.h"
#include "gpu/device.h"
#include "os/filesystem.h"
#include "os/task.h"

// Past either, a reload would hold up several frames.
enum { BIG_FILE_BYTES = 4 << 20, BIG_INDEX_COUNT = 300000 };

// All that can be done without the GPU.
typedef struct {
  ModelData data;
  Image *images; // one for each of the data's, bottom row first; `pixels` is NULL for a faulty one
  double least[3], most[3];
} PreparedModel;

static void destroy(void *object) {
  ModelContents *contents = &((Model *)object)->contents;
  object_drop(contents->mesh);
  ARRAY_EACH (run, contents->runs) object_drop(run->texture);
  ARRAY_FREE(contents->runs);
}

// The mesh and the textures are not retained.
static ModelContents copy_of(const ModelContents *contents) {
  ModelContents copy = *contents;
  memset(&copy.runs, 0, sizeof copy.runs);
  ARRAY_EACH (run, contents->runs) ARRAY_PUSH(copy.runs, *run);
  return copy;
}

static void discard(void *saved) {
  ARRAY_FREE(((ModelContents *)saved)->runs);
  free(saved);
}

static void *save(void *model, void *spare) {
  if (spare) discard(spare);
  ModelContents copy = copy_of(&((Model *)model)->contents);
  return memory_copy(&copy, sizeof copy);
}

static void restore(void *object, void *saved) {
  Model *model = object;
  destroy(model);
  model->contents = copy_of(saved);
  object_retain(model->contents.mesh);
  ARRAY_EACH (run, model->contents.runs) object_retain(run->texture);
}

static size_t weigh(const void *model) {
  return ((const Model *)model)->contents.runs.capacity * sizeof(MaterialRun);
}

const ObjectType MODEL_TYPE = {"model", destroy, NULL,
                               &(const Saver){save, restore, discard, .weigh = weigh}};

static void measure(PreparedModel *prepared) {
  const float *positions = prepared->data.positions;
  for (size_t axis = 0; axis < 3; axis++) {
    float least = positions[axis], most = least;
    for (size_t i = axis; i < 3 * (size_t)prepared->data.vertex_count; i += 3) {
      least = positions[i] < least ? positions[i] : least;
      most = positions[i] > most ? positions[i] : most;
    }
    prepared->least[axis] = least;
    prepared->most[axis] = most;
  }
}

static void warn_of_texture(const char *path, const char *cause) {
  log_warning(path, 0, "%s; the model is drawn without this texture", cause);
}

// Only glTF embeds images, and there the alpha of one that no material blends is to be ignored.
static void settle_alpha(Image *image, const ModelData *data, size_t number) {
  ARRAY_EACH (material, data->materials)
    if (material->image == number && material->blended) return;
  if (image->depth == IMAGE_FLOAT) return;
  size_t stride = image_pixel_bytes(image->depth),
         size = stride * (size_t)image->width * (size_t)image->height;
  for (size_t end = stride; end <= size; end += stride) {
    uint8_t *pixel_end = (uint8_t *)image->pixels + end;
    pixel_end[-1] = *(pixel_end - stride / 4) = UINT8_MAX;
  }
}

static void decode_images(PreparedModel *prepared, const char *path) {
  const ModelData *data = &prepared->data;
  prepared->images = memory_new(data->images.count, sizeof(Image));
  size_t pixels = 0;
  for (size_t i = 0; i < data->images.count && !task_is_cancelled(); i++) {
    Image *image = &prepared->images[i];
    const Blob *file = &data->images.items[i];
    Error error;
    if (pixels > MODEL_MAX_IMAGE_PIXELS) {
      log_warning(path, 0, "its images pass the limit of %d pixels; the rest are left out",
                  MODEL_MAX_IMAGE_PIXELS);
    } else if (image_decode(image, file->bytes, file->size, path, gpu_limits()->max_texture_size, &error)) {
      pixels += (size_t)image->width * (size_t)image->height;
      image_flip(image);
      settle_alpha(image, data, i + 1);
    } else {
      error_set(&error, "embedded image %zu: %s", i + 1, error.message);
      warn_of_texture(path, error.message);
    }
  }
}

static void *prepare_model(const AssetRequest *request, Watch *watch, Error *error) {
  PreparedModel prepared = {0};
  if (!model_data_load(&prepared.data, request->paths[0], watch, error)) return NULL;
  measure(&prepared);
  decode_images(&prepared, request->paths[0]);
  return memory_copy(&prepared, sizeof prepared);
}

static void discard_prepared(void *argument) {
  PreparedModel *prepared = argument;
  for (size_t i = 0; i < prepared->data.images.count; i++) free(prepared->images[i].pixels);
  free(prepared->images);
  model_data_free(&prepared->data);
  free(prepared);
}

static TextureOptions sampling(const ModelMaterial *material) {
  return (TextureOptions){
      .filter = material->nearest ? FILTER_NEAREST : FILTER_LINEAR, .wrap = material->wrap, .mipmaps = true};
}

static Texture *file_texture(const ModelMaterial *material, Watch *watch) {
  Error error;
  Texture *texture = load_needed_texture(material->texture_path, sampling(material), watch, &error);
  if (!texture) warn_of_texture(material->texture_path, error.message);
  return object_retain(texture);
}

static Texture *embedded_texture(const Image *image, const ModelMaterial *material, const char *path) {
  if (!image->pixels) return NULL;
  static const Format FORMATS[] = {
      [IMAGE_UINT8] = FORMAT_RGBA8, [IMAGE_UINT16] = FORMAT_RGBA16, [IMAGE_FLOAT] = FORMAT_RGBA32F};
  TextureOptions options = sampling(material);
  TextureSpec spec = {.width = image->width,
                      .height = image->height,
                      .format = FORMATS[image->depth],
                      .filter = options.filter,
                      .wrap = options.wrap,
                      .mipmaps = options.mipmaps};
  Error error;
  Texture *texture = texture_new(&spec, image->pixels, format_layout(spec.format), &error);
  if (texture) texture->object.content_hash = 0; // as for the mesh
  if (!texture) warn_of_texture(path, error.message);
  return texture_named(texture, "%s: image %d", path_name(path), (int)material->image);
}

// An earlier run's texture that is the same image, sampled in the same way, or NULL.
static Texture *shared_texture(const ModelContents *contents, const ModelData *data,
                               const ModelMaterial *material) {
  for (size_t i = 0; i < contents->runs.count; i++) {
    const ModelMaterial *other = &data->materials.items[data->parts.items[i].material];
    if (other->image == material->image && other->wrap == material->wrap &&
        other->nearest == material->nearest)
      return object_retain(contents->runs.items[i].texture);
  }
  return NULL;
}

static void add_runs(ModelContents *contents, const PreparedModel *prepared, const char *path, Watch *watch) {
  const ModelData *data = &prepared->data;
  ARRAY_EACH (part, data->parts) {
    const ModelMaterial *material = &data->materials.items[part->material];
    MaterialRun run = {(int)part->first, (int)part->count,
                       .see_through = material->blended || material->color[3] < 1};
    memcpy(run.color, material->color, sizeof run.color);
    if (material->image) {
      run.texture = shared_texture(contents, data, material);
      if (!run.texture)
        run.texture = embedded_texture(&prepared->images[material->image - 1], material, path);
    } else if (material->texture_path) {
      run.texture = file_texture(material, watch);
    }
    ARRAY_PUSH(contents->runs, run);
  }
}

static bool upload(Mesh *mesh, const ModelData *data, Error *error) {
  return mesh_add_attribute(mesh, "a_position", 3, data->positions, error) &&
         mesh_add_attribute(mesh, "a_normal", 3, data->normals, error) &&
         (!data->uvs || mesh_add_attribute(mesh, "a_uv", 2, data->uvs, error)) &&
         (!data->colors || mesh_add_attribute(mesh, "a_color", 4, data->colors, error)) &&
         mesh_set_indices(mesh, data->indices, (int)data->index_count, error);
}

static void *finish_model(void *argument, const AssetRequest *request, Watch *watch, Error *error) {
  static const Primitive PRIMITIVES[] = {[MODEL_TRIANGLES] = PRIMITIVE_TRIANGLES,
                                         [MODEL_LINES] = PRIMITIVE_LINES,
                                         [MODEL_POINTS] = PRIMITIVE_POINTS};
  const PreparedModel *prepared = argument;
  Model *model = object_new(&MODEL_TYPE, sizeof *model);
  ModelContents *contents = &model->contents;
  memcpy(contents->least, prepared->least, sizeof contents->least);
  memcpy(contents->most, prepared->most, sizeof contents->most);
  contents->mesh = mesh_new(PRIMITIVES[prepared->data.primitive], (int)prepared->data.vertex_count);
  if (upload(contents->mesh, &prepared->data, error))
    add_runs(contents, prepared, request->paths[0], watch);
  else
    OBJECT_ASSIGN(model, NULL);
  if (model) mesh_set_content_hash(contents->mesh, 0); // a draw records the model's file in its place
  return model;
}

static bool is_big_file(const char *path) {
  FileStatus status;
  return path_status(path, &status) && status.size > BIG_FILE_BYTES;
}

static bool is_big(const void *object, const AssetRequest *request, const char *saved) {
  const Model *model = object;
  return model->contents.mesh->index_count > BIG_INDEX_COUNT || is_big_file(request->paths[0]) ||
         is_big_file(saved);
}

static void adopt_model(void *object, void *fresh) {
  ModelContents *a = &((Model *)object)->contents, *b = &((Model *)fresh)->contents, kept = *a;
  *a = *b;
  *b = kept;
}

Model *load_model(const char *path, Error *error) {
  static const AssetStages STAGES = {prepare_model, finish_model, discard_prepared, is_big};
  static const AssetKind KIND = {.adopt = adopt_model, .stages = &STAGES};
  return asset_load(&(AssetRequest){.kind = &KIND, .paths = {path}}, error);
}

static void draw_runs(const Model *model, int first, int count, int instances, bool see_through) {
  ARRAY_EACH (run, model->contents.runs) {
    float color[4];
    for (int i = 0; i < 4; i++) color[i] = state.color[i] * run->color[i];
    int start = run->first > first ? run->first : first;
    int end = run->first + run->count < first + count ? run->first + run->count : first + count;
    Texture *texture = state.setup.texture ? state.setup.texture : run->texture;
    if (start < end && run->see_through == see_through)
      draw_mesh(model->contents.mesh,
                &(MeshDraw){&state.model, color, texture, start, end - start, instances, false});
  }
}

// Glass comes last, or its depth would hide what lies behind it.
void draw_model(const Model *model, int first, int count, int instances) {
  object_record_use(state.setup.pass.canvas, model);
  draw_runs(model, first, count, instances, false);
  draw_runs(model, first, count, instances, true);
}
