#include "session/files.h"

#include "base/path.h"
#include "base/text.h"
#include "dialects/scan.h"
#include "formats/image/image.h"
#include "formats/video/media_info.h"
#include "os/file.h"

#include <errno.h>
#include <strings.h>

enum { MAX_SHADER_BYTES = 16 << 20 };

static const char **place_for(Files *files, const char *path, const char **kind) {
  static const char *const VERTEX[] = {"vert", "vs", "vsh", "vertex", "glslv", NULL};
  static const char *const MODEL[] = {"obj", "gltf", "glb", "fbx", "ply", "stl", "3ds", NULL};
  if (path_is_folder(path) || path_has_extension(path, "lua")) return *kind = "sketch", &files->sketch;
  if (path_has_any_extension(path, VERTEX)) return *kind = "vertex shader", &files->vertex;
  if (path_has_any_extension(path, MODEL)) return *kind = "model", &files->model;
  return *kind = "shader", &files->fragment;
}

bool files_classify(Files *files, const char *const *paths, Error *error) {
  for (const char *const *path = paths; *path; path++) {
    if (!path_is_folder(*path) &&
        (image_is_image_path(*path) || media_is_sound_path(*path) || media_is_video_path(*path))) {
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
  for (const char *const *path = paths; *path; path++)
    if (path_fault(*path) && !path_exists(*path)) return error_at(error, *path, 0, "%s", path_fault(*path));
  if (!files_classify(files, paths, error)) return false;
  if (files->sketch && paths[1])
    return error_set(error, "a sketch runs alone, but '%s' follows '%s'", paths[1], paths[0]);
  if (files->sketch || files->fragment || (files->model && !paths[1])) return true;
  return error_set(error, "'%s' is not a Lua sketch, a folder that holds main.lua, or a fragment shader",
                   paths[0]);
}

bool files_is_shader_name(const char *path) {
  static const char *const USUAL[] = {"glsl", "frag", "fs", "fsh", "fragment", "glslf", NULL};
  return path_has_any_extension(path, USUAL);
}

typedef struct {
  char *path;
  Blob text;
} Candidate;

typedef ARRAY(Candidate) Candidates;

// Returns false if the folder holds Lua, whose shaders these would be.
static bool read_shaders(const char *folder, Candidates *shaders) {
  FolderListing listing;
  folder_list(folder, &listing);
  bool holds_lua = false;
  for (size_t i = 0; i < listing.count && !holds_lua; i++) {
    const char *name = listing.items[i];
    if (name[0] == '.') continue;
    holds_lua = path_has_extension(name, "lua") && strcmp(name, "luster.d.lua") != 0;
    if (!files_is_shader_name(name) && !path_has_extension(name, "json")) continue;
    Candidate shader = {.path = path_join(folder, name)};
    Error ignored;
    if (file_read(shader.path, MAX_SHADER_BYTES, &shader.text, &ignored))
      ARRAY_PUSH(*shaders, shader);
    else
      free(shader.path);
  }
  folder_listing_free(&listing);
  return !holds_lua;
}

static bool has_entry_point(const Candidate *shader) {
  const char *text = string_skip_bom(shader->text.bytes);
  if (path_has_extension(shader->path, "json")) return strstr(text, "\"renderpass\"") != NULL;
  if (dialect_defines_function(text, "main")) return !dialect_mentions(text, "gl_Position");
  return dialect_mentions(text, "mainImage") || dialect_defines_function(text, "transition");
}

// An include and a buffer pass are both named at the end of a quotation.
static bool is_part_of(const Candidate *part, const Candidate *whole) {
  const char *name = path_name(part->path), *text = whole->text.bytes;
  for (const char *at = text; part != whole && (at = strstr(at, name)); at++)
    if (at > text && strchr("\"'</", at[-1]) && at[strlen(name)] && strchr("\"'>", at[strlen(name)]))
      return true;
  return false;
}

// The highest runs, unless it is shared or 0.
static int rank(const Candidate *shader, const Candidates *all) {
  const char *name = path_name(shader->path);
  size_t stem = (size_t)(path_extension(name) - name);
  if (files_is_shader_name(name) && strncasecmp(name, "main.", stem) == 0) return 3;
  if (!has_entry_point(shader)) return 0;
  ARRAY_EACH (other, *all)
    if (is_part_of(shader, other)) return 0;
  return strncasecmp(name, "image.", stem) == 0 ? 2
                                                : 1; // Shadertoy's, which finds its buffers by their names
}

char *files_shader_in(const char *folder) {
  Candidates shaders = {0};
  const Candidate *best = NULL;
  int best_rank = 0;
  bool stand_alone = read_shaders(folder, &shaders);
  for (size_t i = 0; stand_alone && i < shaders.count; i++) {
    int its_rank = rank(&shaders.items[i], &shaders);
    if (its_rank < best_rank) continue;
    best = its_rank > best_rank ? &shaders.items[i] : NULL;
    best_rank = its_rank;
  }
  char *path = best ? string_copy(best->path) : NULL;
  ARRAY_EACH (shader, shaders) {
    free(shader->path);
    free(shader->text.bytes);
  }
  ARRAY_FREE(shaders);
  return path;
}

static bool exists(const char *path, Error *error) {
  if (!path_is_folder(path))
    return path_exists(path) || error_at(error, path, 0, "cannot open it: %s", strerror(errno));
  char *main_file = path_join(path, "main.lua");
  bool found = path_is_file(main_file);
  free(main_file);
  return found || error_at(error, path, 0,
                           "the folder holds no main.lua, and no one shader to run: name a file in it");
}

bool files_exist(const char *const *paths, Error *error) {
  while (*paths && exists(*paths, error)) paths++;
  return !*paths;
}
