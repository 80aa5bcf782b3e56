#include "formats/model/import.h"

#include "base/log.h"
#include "base/path.h"
#include "formats/model/import_wire.h"
#include "formats/model/obj_path.h"
#include "os/converted.h"
#include "os/descriptor.h"
#include "os/process.h"
#include "os/program.h"

#include <math.h>

// The limits start here, and grow with each byte that the importer is given.
enum { BASE_SECONDS = 20, BYTES_PER_SECOND = 1 << 20, BASE_MEMORY = 1 << 30, MEMORY_PER_BYTE = 32 };

static const double MOST_MEMORY = 8.0 * (1 << 30);

typedef struct {
  const char *path;
  char *folder;
  Watch *watch;
  Error *error;
  Process child;
  int converted;    // a file with what the importer said at an export, or -1
  Text *transcript; // gets all that it says, unless this is NULL
  ModelData *model;
  size_t bytes_sent, bytes_received;
  int files_asked_for;
} Import;

static bool expect(Import *import, bool condition, const char *what) {
  return condition || error_set(import->error, "luster-import sent %s", what);
}

static bool receive(Import *import, void *bytes, size_t size) {
  if (import->converted >= 0)
    return expect(import, descriptor_read(import->converted, bytes, size) == (ptrdiff_t)size, "too little");
  if (!process_read(&import->child, bytes, size, import->error)) return false;
  if (import->transcript) text_append(import->transcript, bytes, size);
  return true;
}

static bool send_file(Import *import, const Blob *file) {
  import->bytes_sent += file->size;
  import->child.max_memory =
      (size_t)fmin(BASE_MEMORY + MEMORY_PER_BYTE * (double)import->bytes_sent, MOST_MEMORY);
  import->child.max_seconds = BASE_SECONDS + floor((double)import->bytes_sent / BYTES_PER_SECOND);
  uint64_t size = file->bytes ? file->size : IMPORT_NO_FILE;
  return process_write(&import->child, &size, sizeof size, import->error) &&
         process_write(&import->child, file->bytes, file->size, import->error);
}

static bool send_side_file(Import *import, const char *name) {
  if (import->converted >= 0) return true;
  if (++import->files_asked_for > IMPORT_MAX_SIDE_FILES)
    return error_set(import->error, "it names too many other files: the limit is %d", IMPORT_MAX_SIDE_FILES);
  char *path = obj_path_find(import->folder, name);
  if (!path) obj_path_await(import->folder, name, import->watch);
  Blob file = {0};
  bool sent = (!path || watch_read(import->watch, path, MODEL_MAX_FILE_BYTES, &file, import->error)) &&
              send_file(import, &file);
  free(file.bytes);
  free(path);
  return sent;
}

static bool receive_text(Import *import, char text[IMPORT_MAX_TEXT + 1], uint32_t length) {
  if (!expect(import, length <= IMPORT_MAX_TEXT, "an overlong message")) return false;
  text[length] = '\0';
  return receive(import, text, length);
}

static bool all_finite(const float *values, size_t count) {
  bool finite = true;
  for (size_t i = 0; i < count; i++) finite &= isfinite(values[i]) != 0;
  return finite;
}

static bool receive_attribute(Import *import, float **values, size_t width) {
  size_t count = width * import->model->vertex_count;
  *values = memory_new(count, sizeof(float));
  return receive(import, *values, count * sizeof(float)) &&
         expect(import, all_finite(*values, count), "a number that is not finite");
}

static bool receive_indices(Import *import) {
  ModelData *model = import->model;
  model->indices = memory_new(model->index_count, sizeof(uint32_t));
  if (!receive(import, model->indices, model->index_count * sizeof(uint32_t))) return false;
  bool in_range = true;
  for (size_t i = 0; i < model->index_count; i++) in_range &= model->indices[i] < model->vertex_count;
  return expect(import, in_range, "an index that is out of range");
}

// The block is followed by a zero byte.
static bool receive_block(Import *import, Blob *block) {
  uint64_t size;
  if (!receive(import, &size, sizeof size) ||
      !expect(import, size <= 2 * (size_t)MODEL_MAX_FILE_BYTES - import->bytes_received, "too many bytes"))
    return false;
  import->bytes_received += size;
  *block = (Blob){memory_new(size + 1, 1), size};
  return receive(import, block->bytes, size);
}

static char *find_texture(Import *import, const char *name) {
  char *path = obj_path_find(import->folder, name);
  if (path) return path;
  log_warning(import->path, 0, "cannot find the texture '%s'", name);
  obj_path_await(import->folder, name, import->watch);
  return NULL;
}

static bool receive_image(Import *import) {
  Blob name = {0};
  ARRAY_PUSH(import->model->images, (ModelImage){0});
  ModelImage *image = &ARRAY_LAST(import->model->images);
  bool ok = receive_block(import, &name) && receive_block(import, &image->embedded);
  if (ok && name.size) image->path = find_texture(import, name.bytes);
  free(name.bytes);
  return ok;
}

static bool receive_lists(Import *import) {
  bool ok = true;
#define RECEIVE(list)                                                                                        \
  {                                                                                                          \
    Blob block = {0};                                                                                        \
    ok = ok && receive_block(import, &block);                                                                \
    import->model->list.items = (void *)block.bytes;                                                         \
    import->model->list.count = import->model->list.capacity =                                               \
        block.size / sizeof *import->model->list.items;                                                      \
  }
  IMPORT_LISTS(RECEIVE)
  return ok;
}

static bool material_is_sound(const ModelData *model, const ModelMaterial *material) {
  bool is_sound = all_finite(material->color, 4);
  for (int i = 0; i < MAP_COUNT; i++) {
    const MapUse *use = &material->spec.uses[i];
    is_sound &= material->images[i] <= model->images.count && use->wrap_s <= WRAP_MIRROR &&
                use->wrap_t <= WRAP_MIRROR;
  }
  return is_sound;
}

static bool check_parts(Import *import) {
  const ModelData *model = import->model;
  uint32_t covered = 0, primitive = 0;
  ARRAY_EACH (material, model->materials)
    if (!expect(import, material_is_sound(model, material), "a faulty material")) return false;
  ARRAY_EACH (part, model->parts) {
    bool is_sound = part->first == covered && part->count > 0 &&
                    part->count <= model->index_count - covered && part->primitive >= primitive &&
                    part->primitive <= MODEL_POINTS && part->count % model_corners(part->primitive) == 0 &&
                    part->material < model->materials.count;
    if (!expect(import, is_sound, "a faulty part")) return false;
    covered += part->count;
    primitive = part->primitive;
  }
  return expect(import, covered == model->index_count, "parts that leave some of the model out");
}

static bool vertices_fit_rig(const ModelData *model) {
  const float *joints = model->attributes[ATTRIBUTE_JOINTS], *shifts = model->attributes[ATTRIBUTE_SHIFTS];
  if (!joints) return !model->rig.animations.count;
  bool fits = model->attributes[ATTRIBUTE_BIND_POSITION] && model->attributes[ATTRIBUTE_WEIGHTS];
  for (size_t i = 0; i < 4 * (size_t)model->vertex_count; i++)
    fits &= joints[i] >= 0 && joints[i] < (float)model->rig.joints.count;
  for (size_t i = 0; shifts && i < 2 * (size_t)model->vertex_count; i += 2)
    fits &=
        shifts[i] >= 0 && shifts[i + 1] >= 0 && shifts[i] + shifts[i + 1] <= (float)model->rig.shifts.count;
  return fits;
}

static bool is_plausible(const ImportHeader *header) {
  return header->index_count > 0 && header->index_count <= 3 * MODEL_MAX_TRIANGLES &&
         header->vertex_count <= header->index_count && (header->attributes & 3) == 3 &&
         header->image_count <= MAP_COUNT * MODEL_MAX_MATERIALS;
}

static bool receive_model(Import *import) {
  ImportHeader header;
  if (!receive(import, &header, sizeof header) || !expect(import, is_plausible(&header), "impossible counts"))
    return false;
  ModelData *model = import->model;
  model->vertex_count = header.vertex_count;
  model->index_count = header.index_count;
  bool ok = true;
  for (ModelAttribute i = 0; ok && i < ATTRIBUTE_COUNT; i++)
    if (header.attributes >> i & 1)
      ok = receive_attribute(import, &model->attributes[i], model_attribute_width(i));
  ok = ok && receive_indices(import) && receive_lists(import);
  for (uint32_t i = 0; ok && i < header.image_count; i++) ok = receive_image(import);
  return ok && check_parts(import) &&
         expect(import, rig_is_sound(&model->rig) && vertices_fit_rig(model), "a faulty rig");
}

static bool converse(Import *import) {
  ImportMessage message;
  char text[IMPORT_MAX_TEXT + 1];
  while (receive(import, &message, sizeof message) && receive_text(import, text, message.length)) {
    if (message.kind == IMPORT_MODEL) return receive_model(import);
    if (message.kind == IMPORT_ERROR) return error_at(import->error, import->path, 0, "%s", text);
    if (message.kind == IMPORT_WARNING)
      log_warning(import->path, 0, "%s", text);
    else if (!expect(import, message.kind == IMPORT_NEED_FILE, "an unknown message") ||
             !send_side_file(import, text))
      return false;
  }
  return false;
}

static bool ask_importer(Import *import) {
  Blob file;
  if (!watch_read(import->watch, import->path, MODEL_MAX_FILE_BYTES, &file, import->error)) return false;
  char *program = program_sibling("luster-import");
  bool ok = process_start(&import->child, (const char *[]){program, path_name(import->path), NULL},
                          import->error) &&
            send_file(import, &file);
  free(file.bytes);
  ok = ok && converse(import) && process_finish(&import->child, import->error);
  process_kill(&import->child);
  free(program);
  return ok;
}

bool import_load(ModelData *model, const char *path, Watch *watch, Text *transcript, Error *error) {
  Import import = {.path = path,
                   .folder = path_folder(path),
                   .watch = watch,
                   .error = error,
                   .converted = converted_open(path, CONVERTED_MODEL),
                   .transcript = transcript,
                   .model = model};
  bool ok = import.converted >= 0 ? converse(&import) : ask_importer(&import);
  if (import.converted >= 0) descriptor_close(import.converted);
  free(import.folder);
  if (ok) return true;
  model_data_free(model);
  if (!error->file[0]) error_at(error, path, 0, "cannot import it: %s", error->message);
  return false;
}

bool import_is_needed(const char *path) {
  return path_has_any_extension(path, (const char *[]){"3ds", "fbx", "glb", "gltf", "ply", "stl", NULL});
}
