#include "app/files.h"

#include "base/path.h"
#include "media/image.h"

#include <errno.h>
#include <unistd.h>

static const char **place_for(Files *files, const char *path, const char **kind) {
  static const char *const VERTEX[] = {"vert", "vs", "vsh", "vertex", "glslv", NULL};
  static const char *const MODEL[] = {"obj", "gltf", "glb", "ply", "stl", "3ds", NULL};
  if (path_is_folder(path) || path_has_extension(path, "lua")) return *kind = "sketch", &files->sketch;
  if (path_has_any_extension(path, VERTEX)) return *kind = "vertex shader", &files->vertex;
  if (path_has_any_extension(path, MODEL)) return *kind = "model", &files->model;
  return *kind = "shader", &files->fragment;
}

bool files_classify(Files *files, const char *const *paths, Error *error) {
  for (const char *const *path = paths; *path; path++) {
    if (!path_is_folder(*path) && image_is_image_path(*path)) {
      ARRAY_PUSH(files->images, *path);
      continue;
    }
    const char *kind, **place = place_for(files, *path, &kind);
    if (*place) return error_set(error, "one %s runs at a time, but '%s' follows '%s'", kind, *path, *place);
    *place = *path;
  }
  return true;
}

bool files_sort(Files *files, const char *const *paths, Error *error) {
  if (!files_classify(files, paths, error)) return false;
  if (files->sketch && paths[1])
    return error_set(error, "a sketch runs alone, but '%s' follows '%s'", paths[1], paths[0]);
  if (files->sketch || files->fragment || (files->model && !paths[1])) return true;
  return error_set(error, "'%s' is not a Lua sketch, a folder that holds main.lua, or a fragment shader",
                   paths[0]);
}

static bool exists(const char *path, Error *error) {
  if (!path_is_folder(path))
    return access(path, F_OK) == 0 || error_at(error, path, 0, "cannot open it: %s", strerror(errno));
  char *main_file = path_join(path, "main.lua");
  bool found = path_is_file(main_file);
  free(main_file);
  return found || error_at(error, path, 0, "the folder holds no main.lua");
}

bool files_exist(const char *const *paths, Error *error) {
  while (*paths && exists(*paths, error)) paths++;
  return !*paths;
}
