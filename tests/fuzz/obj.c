// Fuzzes the OBJ and MTL reader. The input up to its first zero byte is the model, and the rest is `m.mtl`.
#include "base/path.h"
#include "formats/model/model_data.h"

#include <math.h>
#include <stdio.h>
#include <unistd.h>

static char folder[] = "/tmp/luster-fuzz-XXXXXX";
static char *obj_path, *mtl_path;

static void require(bool condition) {
  if (!condition) abort();
}

static void remove_folder(void) {
  unlink(obj_path);
  unlink(mtl_path);
  rmdir(folder);
}

static void make_folder(void) {
  require(mkdtemp(folder) && atexit(remove_folder) == 0);
  obj_path = path_join(folder, "m.obj");
  mtl_path = path_join(folder, "m.mtl");
}

static void write_file(const char *path, const char *prefix, const uint8_t *bytes, size_t size) {
  unlink(path); // truncating would make the file system flush it
  FILE *stream = fopen(path, "wb");
  require(stream && fputs(prefix, stream) >= 0 && fwrite(bytes, 1, size, stream) == size);
  require(fclose(stream) == 0);
}

static void check_model(const ModelData *model) {
  require(model->index_count > 0);
  for (size_t i = 0; i < model->index_count; i++) require(model->indices[i] < model->vertex_count);
  for (size_t i = 0; i < 3 * (size_t)model->vertex_count; i += 3) {
    const float *position = model->positions + i, *normal = model->normals + i;
    require(isfinite(position[0]) && isfinite(position[1]) && isfinite(position[2]));
    require(fabsf(hypotf(hypotf(normal[0], normal[1]), normal[2]) - 1) < 1e-4F);
  }
  uint32_t covered = 0;
  ARRAY_EACH (part, model->parts) {
    require(part->first == covered && part->count % 3 == 0 && part->material < model->materials.count);
    covered += part->count;
  }
  require(covered == model->index_count);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
  if (!obj_path) make_folder();
  size_t obj_size = strnlen((const char *)bytes, size), mtl_start = obj_size + (obj_size < size);
  write_file(obj_path, mtl_start < size ? "mtllib m.mtl\n" : "", bytes, obj_size);
  write_file(mtl_path, "", bytes + mtl_start, size - mtl_start);
  ModelData model;
  Watch watch = {0};
  Error error = {0};
  if (model_data_load(&model, obj_path, &watch, &error))
    check_model(&model);
  else
    require(error.file[0] && error.message[0] && !model.positions && !model.materials.count);
  model_data_free(&model);
  watch_free(&watch);
  return 0;
}
