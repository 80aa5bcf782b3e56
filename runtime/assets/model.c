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
  Image *images; // one for each of the data's, bottom row first; `pixels` is NULL unless it is embedded and
                 // sound
  Box3 bounds, *joint_boxes;
} PreparedModel;

typedef struct {
  ModelContents *contents;
  Pose pose;
} SavedModel;

static void let_go(ModelContents *contents) {
  if (--contents->shares > 0) return;
  ARRAY_FREE(contents->objects);
  ARRAY_FREE(contents->paints);
  ARRAY_FREE(contents->runs);
  rig_free(&contents->rig);
  free(contents->joint_boxes);
  free(contents);
}

static void destroy(void *object) {
  ModelContents *contents = ((Model *)object)->contents;
  if (!contents) return;
  ARRAY_EACH (each, contents->objects) object_drop(*each);
  let_go(contents);
}

static void discard(void *saved) {
  let_go(((SavedModel *)saved)->contents);
  free(saved);
}

static void *save(void *object, void *spare) {
  Model *model = object;
  if (spare) discard(spare);
  model->contents->shares++;
  return memory_copy(&(SavedModel){model->contents, model->pose}, sizeof(SavedModel));
}

static void restore(void *object, void *copy) {
  Model *model = object;
  const SavedModel *saved = copy;
  saved->contents->shares++;
  ARRAY_EACH (each, saved->contents->objects) object_retain(*each);
  destroy(model);
  model->contents = saved->contents;
  model->pose = saved->pose;
}

static size_t weigh(const void *model) {
  (void)model;
  return sizeof(SavedModel);
}

const ObjectType MODEL_TYPE = {"model", destroy, NULL,
                               &(const Saver){save, restore, discard, .weigh = weigh}};

static Box3 box_of_point(const float *points, size_t index) {
  Float4 point = {points[3 * index], points[3 * index + 1], points[3 * index + 2]};
  return (Box3){point, point};
}

// It allows for any weights from 0 to 1.
static Box3 morphed_box(const ModelData *data, size_t vertex) {
  Box3 box = box_of_point(data->attributes[ATTRIBUTE_BIND_POSITION], vertex);
  const float *list = data->attributes[ATTRIBUTE_SHIFTS];
  for (size_t i = 0; list && i < (size_t)list[2 * vertex + 1]; i++) {
    const float *shift = data->rig.shifts.items[(size_t)list[2 * vertex] + i].position;
    for (int axis = 0; axis < 3; axis++) {
      box.least[axis] += fminf(shift[axis], 0);
      box.most[axis] += fmaxf(shift[axis], 0);
    }
  }
  return box;
}

static void measure(PreparedModel *prepared) {
  const ModelData *data = &prepared->data;
  const float *joints = data->attributes[ATTRIBUTE_JOINTS], *weights = data->attributes[ATTRIBUTE_WEIGHTS];
  Box3 *boxes = prepared->joint_boxes = memory_new(data->rig.joints.count + 1, sizeof *boxes);
  for (size_t i = 0; i < data->rig.joints.count; i++) boxes[i] = BOX_EMPTY;
  prepared->bounds = BOX_EMPTY;
  for (size_t i = 0; i < data->vertex_count; i++) {
    prepared->bounds = box_union(prepared->bounds, box_of_point(data->positions, i));
    Box3 box = joints ? morphed_box(data, i) : BOX_EMPTY;
    for (size_t k = 4 * i; joints && k < 4 * i + 4; k++)
      if (weights[k] > 0) boxes[(size_t)joints[k]] = box_union(boxes[(size_t)joints[k]], box);
  }
}

static void warn_of_texture(const char *path, const char *cause) {
  log_warning(path, 0, "%s; the model is drawn without this texture", cause);
}

// A sketch's own shader may read the alpha of a colour's map, where the file says that it means nothing.
static void settle_alpha(Image *image, const ModelData *data, size_t number) {
  ARRAY_EACH (material, data->materials) {
    if (material->images[MAP_METAL_ROUGH] == number) return;
    if (material->images[MAP_COLOR] == number && !(material->spec.flags & MATERIAL_IGNORES_ALPHA)) return;
  }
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
    const Blob *file = &data->images.items[i].embedded;
    Error error;
    if (!file->size) continue;
    if (pixels > MODEL_MAX_IMAGE_PIXELS) {
      log_warning(path, 0, "its images pass the limit of %d pixels; the rest are left out",
                  MODEL_MAX_IMAGE_PIXELS);
      return;
    }
    if (image_decode(image, file->bytes, file->size, path, gpu_limits()->max_texture_size, &error)) {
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
  free(prepared->joint_boxes);
  model_data_free(&prepared->data);
  free(prepared);
}

// Accepts NULL.
static void *hold(ModelContents *contents, void *object) {
  if (object) ARRAY_PUSH(contents->objects, object);
  return object;
}

static Texture *make_texture(const PreparedModel *prepared, size_t index, bool srgb, const char *path,
                             Watch *watch) {
  TextureOptions options = {.wrap = WRAP_REPEAT, .mipmaps = true, .srgb = srgb};
  const char *file = prepared->data.images.items[index].path;
  const Image *image = &prepared->images[index];
  if (!file && !image->pixels) return NULL;
  Error error;
  PixelLayout layout;
  TextureSpec spec = image_texture_spec(image, options, &layout);
  Texture *texture = file ? object_retain(load_needed_texture(file, options, watch, &error))
                          : texture_new(&spec, image->pixels, layout, &error);
  if (!texture) warn_of_texture(file ? file : path, error.message);
  if (!texture || file) return texture;
  texture->object.content_hash = 0; // as for the mesh
  return texture_named(texture, "%s: image %zu", path_name(path), index + 1);
}

// Physically based shading filters colours in linear light.
static bool holds_colors(const MaterialSpec *spec, MapKind kind) {
  return spec->flags & MATERIAL_PHYSICAL && (kind == MAP_COLOR || kind == MAP_EMISSIVE ||
                                             (kind == MAP_METAL_ROUGH && spec->flags & MATERIAL_GLOSSY));
}

static void add_paints(ModelContents *contents, const PreparedModel *prepared, const char *path,
                       Watch *watch) {
  const ModelData *data = &prepared->data;
  struct {
    Texture *texture;
    bool was_tried;
  }(*made)[2] = memory_new(data->images.count + 1, sizeof *made);
  ARRAY_EACH (material, data->materials) {
    ModelPaint paint = {.material.spec = material->spec};
    memcpy(paint.color, material->color, sizeof paint.color);
    for (MapKind kind = 0; kind < MAP_COUNT; kind++) {
      uint32_t number = material->images[kind];
      bool srgb = holds_colors(&material->spec, kind);
      if (number && !made[number][srgb].was_tried)
        made[number][srgb].texture = hold(contents, make_texture(prepared, number - 1, srgb, path, watch));
      made[number][srgb].was_tried = true;
      paint.material.maps[kind] = made[number][srgb].texture;
    }
    ARRAY_PUSH(contents->paints, paint);
  }
  free(made);
}

static Float4 centre_of(const ModelData *data, const ModelPart *part, const float *points) {
  Box3 box = BOX_EMPTY;
  for (size_t i = part->first; i < part->first + part->count; i++)
    box = box_union(box, box_of_point(points, data->indices[i]));
  return box_centre(box);
}

// The one that weighs most on the vertex nearest to a place.
static uint32_t joint_near(const ModelData *data, const ModelPart *part, Float4 place) {
  size_t nearest = data->indices[part->first];
  float least = INFINITY;
  for (size_t i = part->first; i < part->first + part->count; i++) {
    float distance = float4_length(
        box_of_point(data->attributes[ATTRIBUTE_BIND_POSITION], data->indices[i]).least - place);
    if (distance < least) least = distance, nearest = data->indices[i];
  }
  size_t best = 4 * nearest;
  for (size_t i = best + 1; i < 4 * nearest + 4; i++)
    if (data->attributes[ATTRIBUTE_WEIGHTS][i] > data->attributes[ATTRIBUTE_WEIGHTS][best]) best = i;
  return (uint32_t)data->attributes[ATTRIBUTE_JOINTS][best];
}

static ModelRun run_of(const ModelData *data, const ModelPart *part, Mesh *mesh, uint32_t start) {
  ModelRun run = {mesh, (int)(part->first - start), (int)part->count, .paint = part->material};
  if (!(data->materials.items[part->material].spec.flags & MATERIAL_BLENDS)) return run;
  run.centre = centre_of(data, part, data->positions);
  if (!data->attributes[ATTRIBUTE_JOINTS]) return run;
  run.bind_centre = centre_of(data, part, data->attributes[ATTRIBUTE_BIND_POSITION]);
  run.joint = joint_near(data, part, run.bind_centre);
  return run;
}

static bool add_attributes(Mesh *mesh, const ModelData *data, Error *error) {
  static const char *const NAMES[ATTRIBUTE_COUNT] = {"a_position",
                                                     "a_normal",
                                                     "a_uv",
                                                     "a_color",
                                                     "a_uv2",
                                                     "a_tangent",
                                                     "luster_bind_position",
                                                     "luster_bind_normal",
                                                     "luster_bind_tangent",
                                                     "luster_joints",
                                                     "luster_weights",
                                                     "luster_shifts"};
  for (ModelAttribute i = 0; i < ATTRIBUTE_COUNT; i++)
    if (data->attributes[i] &&
        !mesh_add_attribute(mesh, NAMES[i], (int)model_attribute_width(i), data->attributes[i], error))
      return false;
  return true;
}

// There is a mesh for each primitive, and they share their vertices.
static bool add_meshes(ModelContents *contents, const ModelData *data, Error *error) {
  static const Primitive PRIMITIVES[] = {[MODEL_TRIANGLES] = PRIMITIVE_TRIANGLES,
                                         [MODEL_LINES] = PRIMITIVE_LINES,
                                         [MODEL_POINTS] = PRIMITIVE_POINTS};
  for (const ModelPart *part = data->parts.items, *end = part + data->parts.count, *first;
       (first = part) < end;) {
    Mesh *mesh = hold(contents, mesh_new(PRIMITIVES[part->primitive], (int)data->vertex_count));
    for (; part < end && part->primitive == first->primitive; part++)
      ARRAY_PUSH(contents->runs, run_of(data, part, mesh, first->first));
    if (contents->mesh)
      ARRAY_EACH (attribute, contents->mesh->attributes)
        mesh_add_buffer(mesh, attribute->name, attribute->buffer, false);
    else if (!add_attributes(contents->mesh = mesh, data, error))
      return false;
    if (!mesh_set_indices(mesh, data->indices + first->first,
                          (int)(part[-1].first + part[-1].count - first->first), error))
      return false;
    mesh_set_content_hash(mesh, 0); // a draw records the model's file in its place
  }
  return true;
}

static bool add_shifts(ModelContents *contents, Error *error) {
  size_t texels = contents->rig.shifts.count * sizeof(RigShift) / sizeof(Float4);
  if (!texels) return true;
  TextureSpec spec = {MODEL_LIST_WIDTH, (int)(texels / MODEL_LIST_WIDTH) + 1, .format = FORMAT_RGBA32F,
                      .filter = FILTER_NEAREST};
  Float4 *rows = memory_new((size_t)spec.height * MODEL_LIST_WIDTH, sizeof *rows);
  memcpy(rows, contents->rig.shifts.items, texels * sizeof *rows);
  contents->shifts = hold(contents, texture_new(&spec, rows, format_layout(spec.format), error));
  if (contents->shifts) contents->shifts->object.content_hash = 0;
  free(rows);
  ARRAY_FREE(contents->rig.shifts);
  return contents->shifts != NULL;
}

static void *finish_model(void *argument, const AssetRequest *request, Watch *watch, Error *error) {
  PreparedModel *prepared = argument;
  Model *model = object_new(&MODEL_TYPE, sizeof *model);
  ModelContents *contents = model->contents =
      memory_copy(&(ModelContents){1, .bounds = prepared->bounds}, sizeof *contents);
  contents->rig = prepared->data.rig;
  contents->joint_boxes = prepared->joint_boxes;
  prepared->data.rig = (Rig){0};
  prepared->joint_boxes = NULL;
  if (add_meshes(contents, &prepared->data, error) && add_shifts(contents, error))
    add_paints(contents, prepared, request->paths[0], watch);
  else
    OBJECT_ASSIGN(model, NULL);
  return model;
}

static bool is_big_file(const char *path) {
  FileStatus status;
  return path_status(path, &status) && status.size > BIG_FILE_BYTES;
}

static bool is_big(const void *object, const AssetRequest *request, const char *saved) {
  const Model *model = object;
  return model->contents->mesh->index_count > BIG_INDEX_COUNT || is_big_file(request->paths[0]) ||
         is_big_file(saved);
}

uint32_t model_find_animation(const Model *model, const char *name) {
  const Rig *rig = &model->contents->rig;
  ARRAY_EACH (animation, rig->animations)
    if (strncmp(animation->name, name, RIG_NAME_BYTES - 1) == 0)
      return (uint32_t)(animation - rig->animations.items) + 1;
  return 0;
}

void model_set_pose(Model *model, const Pose *pose) {
  object_preserve(model);
  model->pose = *pose;
}

void models_drop_passing_poses(void) {
  for (Model *model = NULL; (model = objects_next(&MODEL_TYPE, model));)
    if (model->pose.is_passing) model_set_pose(model, &(Pose){0});
}

// The pose follows its animations by name.
static void adopt_model(void *object, void *fresh) {
  Model *model = object, *next = fresh;
  ModelContents *old = model->contents;
  for (uint32_t *number = model->pose.animations; number < model->pose.animations + 2; number++)
    if (*number) *number = model_find_animation(next, old->rig.animations.items[*number - 1].name);
  model->contents = next->contents;
  next->contents = old;
}

Model *load_model(const char *path, Error *error) {
  static const AssetStages STAGES = {prepare_model, finish_model, discard_prepared, is_big};
  static const AssetKind KIND = {.adopt = adopt_model, .stages = &STAGES};
  return asset_load(&(AssetRequest){.kind = &KIND, .paths = {path}}, error);
}
