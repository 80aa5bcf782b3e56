#include "draw/model.h"

#include "base/log.h"
#include "draw/load.h"
#include "media/model_data.h"

static void destroy(void *object) {
  ModelContents *contents = &((Model *)object)->contents;
  object_drop(contents->mesh);
  ARRAY_EACH (run, contents->runs) object_drop(run->texture);
  ARRAY_FREE(contents->runs);
}

const ObjectType MODEL_TYPE = {"model", destroy, NULL};

static Texture *material_texture(const char *path, Watch *watch) {
  if (!path) return NULL;
  Error error;
  Texture *texture =
      load_needed_texture(path, (TextureOptions){.wrap = WRAP_REPEAT, .mipmaps = true}, watch, &error);
  if (texture) return object_retain(texture);
  log_warning(path, 0, "%s; the model is drawn without this texture", error.message);
  return NULL;
}

static bool upload(Mesh *mesh, const ModelData *data, Error *error) {
  return mesh_add_attribute(mesh, "a_position", 3, data->positions, error) &&
         mesh_add_attribute(mesh, "a_normal", 3, data->normals, error) &&
         (!data->uvs || mesh_add_attribute(mesh, "a_uv", 2, data->uvs, error)) &&
         (!data->colors || mesh_add_attribute(mesh, "a_color", 4, data->colors, error)) &&
         mesh_set_indices(mesh, data->indices, (int)data->index_count, error);
}

static void add_runs(ModelContents *contents, const ModelData *data, Watch *watch) {
  ARRAY_EACH (part, data->parts) {
    const ModelMaterial *material = &data->materials.items[part->material];
    MaterialRun run = {
        (int)part->first, (int)part->count, {0}, material_texture(material->texture_path, watch)};
    memcpy(run.color, material->color, sizeof run.color);
    ARRAY_PUSH(contents->runs, run);
  }
}

static void *read_model(const AssetRequest *request, Watch *watch, Error *error) {
  ModelData data;
  if (!model_data_load(&data, request->paths[0], watch, error)) return NULL;
  Model *model = object_new(&MODEL_TYPE, sizeof *model);
  ModelContents *contents = &model->contents;
  contents->mesh = mesh_new(PRIMITIVE_TRIANGLES, (int)data.vertex_count);
  if (upload(contents->mesh, &data, error)) {
    add_runs(contents, &data, watch);
    mesh_bounds(contents->mesh, contents->least, contents->most);
  } else {
    OBJECT_ASSIGN(model, NULL);
  }
  model_data_free(&data);
  return model;
}

static void adopt_model(void *object, void *fresh) {
  ModelContents *a = &((Model *)object)->contents, *b = &((Model *)fresh)->contents, kept = *a;
  *a = *b;
  *b = kept;
}

Model *load_model(const char *path, Error *error) {
  static const AssetKind KIND = {read_model, adopt_model};
  return asset_load(&(AssetRequest){.kind = &KIND, .paths = {path}}, error);
}

void draw_model(const Model *model, int first, int count, int instances) {
  ARRAY_EACH (run, model->contents.runs) {
    float color[4];
    for (int i = 0; i < 4; i++) color[i] = state.color[i] * run->color[i];
    int start = run->first > first ? run->first : first;
    int end = run->first + run->count < first + count ? run->first + run->count : first + count;
    Texture *texture = state.setup.texture ? state.setup.texture : run->texture;
    if (start < end)
      draw_mesh(model->contents.mesh,
                &(MeshDraw){&state.model, color, texture, start, end - start, instances});
  }
}
