#include "import/scene.h"

#include "base/array.h"
#include "base/text.h"
#include "import/channel.h"

#include <assimp/cexport.h>
#include <assimp/cfileio.h>
#include <assimp/cimport.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>

typedef struct {
  char *name;
  Blob contents;
} KnownFile;

typedef struct {
  struct aiFile handle;
  Blob contents;
  size_t at;
} OpenFile;

// Assimp goes on pointing at `system` for as long as the scene lasts.
static struct {
  ARRAY(KnownFile) known;
  struct aiFileIO system;
} files;

static size_t read_items(struct aiFile *handle, char *bytes, size_t size, size_t count) {
  OpenFile *file = (OpenFile *)handle;
  size_t available = size ? (file->contents.size - file->at) / size : 0;
  if (count > available) count = available;
  if (count) memcpy(bytes, file->contents.bytes + file->at, size * count);
  file->at += size * count;
  return count;
}

static size_t tell(struct aiFile *handle) { return ((OpenFile *)handle)->at; }

static size_t measure(struct aiFile *handle) { return ((OpenFile *)handle)->contents.size; }

static aiReturn seek(struct aiFile *handle, size_t offset, enum aiOrigin origin) {
  size_t at = offset + (origin == aiOrigin_SET ? 0 : origin == aiOrigin_CUR ? tell(handle) : measure(handle));
  if (at > measure(handle)) return aiReturn_FAILURE;
  ((OpenFile *)handle)->at = at;
  return aiReturn_SUCCESS;
}

static Blob find_file(const char *name) {
  ARRAY_EACH (file, files.known)
    if (strcmp(file->name, name) == 0) return file->contents;
  ARRAY_PUSH(files.known, (KnownFile){string_copy(name), channel_ask_for_file(name)});
  return ARRAY_LAST(files.known).contents;
}

static struct aiFile *open_file(struct aiFileIO *system, const char *name, const char *mode) {
  (void)system, (void)mode;
  OpenFile file = {{.ReadProc = read_items, .TellProc = tell, .FileSizeProc = measure, .SeekProc = seek},
                   .contents = find_file(name)};
  return file.contents.bytes ? memory_copy(&file, sizeof file) : NULL;
}

static void close_file(struct aiFileIO *system, struct aiFile *handle) {
  (void)system;
  free(handle);
}

static void explain_failure(const ModelFormat *format, Error *error) {
  const char *cause = aiGetErrorString();
  error_set(error, "this %s file is damaged, or of a kind that Assimp cannot read (%s)", format->name, cause);
  for (size_t i = files.known.count; i-- > 0;)
    if (!files.known.items[i].contents.bytes && strstr(cause, files.known.items[i].name))
      error_set(error, "cannot find '%s', which holds part of the model", files.known.items[i].name);
}

// Only a scene gets Assimp's post-processing, which refuses point clouds, and splits some concave faces
// wrongly.
const struct aiScene *scene_read(const char *name, Blob file, const ModelFormat *format, Error *error) {
  files.system = (struct aiFileIO){.OpenProc = open_file, .CloseProc = close_file};
  ARRAY_PUSH(files.known, (KnownFile){string_copy(name), file});
  const struct aiScene *scene = aiImportFileEx(
      name, format->is_scene ? aiProcess_GlobalScale | aiProcess_LimitBoneWeights : 0, &files.system);
  if (!scene) explain_failure(format, error);
  ARRAY_EACH (each, files.known) free(each->name), free(each->contents.bytes);
  ARRAY_FREE(files.known);
  return scene;
}

Blob scene_as_glb(const struct aiScene *scene) {
  const struct aiExportDataBlob *blob = aiExportSceneToBlob(scene, "glb2", 0);
  if (!blob) channel_fail("Assimp cannot restate this scene as glTF");
  return (Blob){blob->data, blob->size};
}
