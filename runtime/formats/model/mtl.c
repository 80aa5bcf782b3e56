#include "formats/model/mtl.h"

#include "base/log.h"
#include "base/path.h"
#include "formats/model/obj_path.h"

#include <math.h>
#include <search.h>
#include <strings.h>

static int compare_materials(const void *a, const void *b) {
  return strcmp(((const MtlMaterial *)a)->name, ((const MtlMaterial *)b)->name);
}

static int compare_strings(const void *a, const void *b) { return strcmp(a, b); }

static MtlMaterial *find_material(const MtlLibrary *library, char *name) {
  MtlMaterial **found = tfind(&(MtlMaterial){.name = name}, &library->by_name, compare_materials);
  return found ? *found : NULL;
}

static void free_names(MtlMaterial *material) {
  free(material->name);
  for (int i = 0; i < MAP_COUNT; i++) free(material->maps[i].name);
}

// Takes `name`. A second definition replaces the first.
static MtlMaterial *define_material(MtlLibrary *library, char *name, const char *file) {
  MtlMaterial *material = find_material(library, name);
  if (material) {
    free_names(material);
  } else {
    material = memory_new(1, sizeof *material);
    library->material_count++;
  }
  *material = (MtlMaterial){
      .name = name, .file = file, .color = {1, 1, 1, 1}, .bump = 1, .uv_scale = {1, 1}, .slot = -1};
  tsearch(material, &library->by_name, compare_materials);
  return material;
}

// In "Material #25" the mark is part of the name, as 3ds Max writes it; in "red # the hull" it is a comment.
static char *read_name(ObjText *text) {
  char *name = obj_text_rest(text);
  for (char *mark = strchr(name, '#'); mark; mark = strchr(mark + 1, '#')) {
    if (mark == name || !obj_is_blank(mark[-1]) || obj_is_digit(mark[1])) continue;
    while (mark > name && obj_is_blank(mark[-1])) mark--;
    *mark = '\0';
    break;
  }
  return name;
}

static bool word_is_any_case(ObjWord word, const char *string) {
  return word.length == strlen(string) && strncasecmp(word.chars, string, word.length) == 0;
}

static bool take_word(ObjText *text, const char *string) {
  const char *start = text->at;
  if (word_is_any_case(obj_text_word(text), string)) return true;
  text->at = start;
  return false;
}

static float finite_or(float number, float otherwise) { return isfinite(number) ? number : otherwise; }

static bool read_color(ObjText *text, MtlMaterial *material) {
  if (take_word(text, "spectral") || take_word(text, "xyz")) {
    log_warning(text->path, text->line, "only RGB colours are supported, so '%s' is white", material->name);
    return true;
  }
  float color[4];
  int count = obj_text_numbers(text, color, 1, 4);
  if (count == 2)
    return error_at(text->error, text->path, text->line, "'Kd' needs 1 or 3 numbers, but has 2");
  for (int i = 0; i < 3 && count; i++) material->color[i] = fmaxf(finite_or(color[count == 1 ? 0 : i], 1), 0);
  return count > 0;
}

// `d` is opacity and `Tr` its opposite. Exporters disagree about `Tr`, so `d` wins, and `Tr 1` means opaque.
static bool read_opacity(ObjText *text, MtlMaterial *material, bool is_dissolve) {
  take_word(text, "-halo");
  float values[3];
  if (!obj_text_numbers(text, values, 1, 3)) return false;
  float value = fminf(fmaxf(finite_or(values[0], 1), 0), 1);
  if (is_dissolve)
    material->color[3] = value;
  else if (!material->has_dissolve)
    material->color[3] = value == 1 ? 1 : 1 - value;
  material->has_dissolve |= is_dissolve;
  return true;
}

// Takes up to `most` numbers, and keeps the first two. The last word is the file's name, whatever it looks
// like.
static void read_option_numbers(ObjText *text, float kept[2], int most) {
  for (int i = 0; i < most; i++) {
    const char *start = text->at;
    float number;
    if (!obj_text_number(text, &number) || !obj_text_has_more(text)) {
      text->at = start;
      return;
    }
    if (i < 2) kept[i] = finite_or(number, kept[i]);
  }
}

static bool read_texture_option(ObjText *text, MtlMaterial *material) {
  float unused[2] = {0};
  if (take_word(text, "-bm")) return obj_text_number(text, &material->bump) || obj_text_word(text).length > 0;
  static const char *const one_word_options[] = {"-blendu",  "-blendv", "-boost", "-cc",        "-clamp",
                                                 "-imfchan", "-texres", "-type",  "-colorspace"};
  for (size_t i = 0; i < COUNT_OF(one_word_options); i++)
    if (take_word(text, one_word_options[i])) return obj_text_word(text).length > 0;
  if (take_word(text, "-s"))
    read_option_numbers(text, material->uv_scale, 3);
  else if (take_word(text, "-o"))
    read_option_numbers(text, material->uv_offset, 3);
  else if (take_word(text, "-t"))
    read_option_numbers(text, unused, 3);
  else if (take_word(text, "-mm"))
    read_option_numbers(text, unused, 2);
  else
    return false;
  return true;
}

// Every map shares the coordinates that the colour's has placed.
static void read_texture(ObjText *text, MtlMaterial *material, MapKind kind) {
  MtlMaterial options = *material;
  while (read_texture_option(text, kind == MAP_COLOR ? material : &options)) continue;
  if (kind == MAP_NORMAL) material->bump = finite_or(options.bump, 1);
  free(material->maps[kind].name);
  material->maps[kind].name = text->at < text->end ? obj_text_rest(text) : NULL;
  material->maps[kind].line = text->line;
}

// A line that is not plain numbers is passed over, since the model is whole without it.
static void read_emission(ObjText *text, MtlMaterial *material) {
  float number = 0;
  for (int i = 0; i < 3; i++) {
    obj_text_number(text, &number);
    material->emissive[i] = fmaxf(finite_or(number, 0), 0);
  }
}

static bool read_property(ObjText *text, MtlMaterial *material) {
  if (word_is_any_case(text->keyword, "Kd")) return read_color(text, material);
  if (word_is_any_case(text->keyword, "d")) return read_opacity(text, material, true);
  if (word_is_any_case(text->keyword, "Tr")) return read_opacity(text, material, false);
  if (word_is_any_case(text->keyword, "Ke")) read_emission(text, material);
  if (word_is_any_case(text->keyword, "Ns")) obj_text_number(text, &material->shininess);
  static const struct {
    const char *keyword;
    MapKind kind;
  } MAPS[] = {{"map_Kd", MAP_COLOR},  {"map_Ke", MAP_EMISSIVE}, {"norm", MAP_NORMAL},
              {"map_Kn", MAP_NORMAL}, {"map_Bump", MAP_NORMAL}, {"bump", MAP_NORMAL}};
  for (size_t i = 0; i < COUNT_OF(MAPS); i++)
    if (word_is_any_case(text->keyword, MAPS[i].keyword)) read_texture(text, material, MAPS[i].kind);
  return true;
}

// Takes `path`.
static bool read_file(MtlLibrary *library, char *path, Watch *watch, Error *error) {
  ARRAY_PUSH(library->files, path);
  ObjText text;
  MtlMaterial *material = NULL;
  bool ok = obj_text_open(&text, path, watch, error);
  while (ok && obj_text_next_line(&text)) {
    if (word_is_any_case(text.keyword, "newmtl"))
      material = define_material(library, read_name(&text), path);
    else if (material)
      ok = read_property(&text, material);
    if (library->material_count > MODEL_MAX_MATERIALS)
      ok = error_at(error, path, text.line, "too many materials: the limit is %d", MODEL_MAX_MATERIALS);
  }
  obj_text_close(&text);
  return ok;
}

// What looks like a comment may be part of the name, so the whole is tried first.
static char *find_beside(const char *neighbour, const char *name) {
  char *folder = path_folder(neighbour), *path = obj_path_find(folder, name), *bare = string_copy(name);
  obj_strip_comment(bare);
  if (!path && strcmp(bare, name) != 0) path = obj_path_find(folder, bare);
  free(bare);
  free(folder);
  return path;
}

static void report_missing(const char *file, int line, const char *kind, const char *name, Watch *watch) {
  char *folder = path_folder(file), *bare = string_copy(name);
  obj_strip_comment(bare);
  log_warning(file, line, "cannot find the %s '%s'", kind, name);
  obj_path_await(folder, bare, watch);
  free(bare);
  free(folder);
}

static bool request_file(MtlLibrary *library, const ObjText *obj, const char *name, Watch *watch) {
  if (tfind(name, &library->requests, compare_strings)) return true;
  if (++library->request_count > MODEL_MAX_MATERIAL_FILES)
    return error_at(obj->error, obj->path, obj->line, "too many material files: the limit is %d",
                    MODEL_MAX_MATERIAL_FILES);
  tsearch(string_copy(name), &library->requests, compare_strings);
  char *path = find_beside(obj->path, name);
  if (path) return read_file(library, path, watch, obj->error);
  library->file_missing = true;
  report_missing(obj->path, obj->line, "material file", name, watch);
  return true;
}

// One line may list several files, and a name may hold blanks: a name ends with the word that ends in ".mtl".
static bool ends_file_name(ObjWord word) {
  size_t length = word.length - (word.chars[word.length - 1] == '"' || word.chars[word.length - 1] == '\'');
  return length >= 4 && strncasecmp(word.chars + length - 4, ".mtl", 4) == 0;
}

bool mtl_read_files(MtlLibrary *library, ObjText *obj, Watch *watch) {
  bool ok = true;
  while (ok && obj_text_has_more(obj)) {
    const char *start = obj->at;
    for (bool ended = false; !ended && obj->at < obj->end;) {
      ObjWord word = obj_text_word(obj);
      if (word.length)
        ended = ends_file_name(word);
      else if (obj->at < obj->end)
        obj->at++; // a `#` within the name
    }
    char *name = string_slice(start, (size_t)(obj->at - start));
    ok = request_file(library, obj, name, watch);
    free(name);
  }
  return ok;
}

// What Blender writes for faces that have no material.
static bool means_no_material(const char *name) {
  return !name[0] || strcmp(name, "(null)") == 0 || strcmp(name, "None") == 0;
}

MtlMaterial *mtl_choose(MtlLibrary *library, ObjText *obj) {
  char *name = read_name(obj);
  MtlMaterial *material = find_material(library, name);
  if (material) {
    free(name);
    return material;
  }
  if (!library->file_missing && !means_no_material(name))
    log_warning(obj->path, obj->line, "no material file defines '%s'", name);
  return define_material(library, name, NULL);
}

static char *find_map(const MtlMaterial *material, MapKind kind, const char *obj_path, Watch *watch) {
  const char *name = material->maps[kind].name;
  char *path = name ? find_beside(material->file, name) : NULL;
  if (name && !path) path = find_beside(obj_path, name);
  if (name && !path) report_missing(material->file, material->maps[kind].line, "texture", name, watch);
  return path;
}

static bool is_black(const float color[3]) { return color[0] == 0 && color[1] == 0 && color[2] == 0; }

void mtl_resolve(const MtlMaterial *material, ModelData *model, const char *obj_path, Watch *watch) {
  ModelMaterial resolved = {.spec = material_default()};
  MaterialSpec *spec = &resolved.spec;
  memcpy(resolved.color, material->color, sizeof resolved.color);
  for (MapKind kind = 0; kind < MAP_COUNT; kind++)
    resolved.images[kind] = model_add_image(model, find_map(material, kind, obj_path, watch));
  // Exporters write black where a texture takes the colour's place.
  for (int i = 0; i < 3; i++) {
    if (material->maps[MAP_COLOR].name && is_black(material->color)) resolved.color[i] = 1;
    spec->emissive[i] =
        resolved.images[MAP_EMISSIVE] && is_black(material->emissive) ? 1 : material->emissive[i];
  }
  // This undoes what Blender does to a roughness.
  if (material->shininess > 0) spec->roughness = fmaxf(1 - sqrtf(material->shininess / 1000), 0);
  spec->normal_scale = material->bump;
  spec->flags = MATERIAL_MAY_BE_HEIGHT | (resolved.color[3] < 1 ? MATERIAL_BLENDS : 0) |
                (resolved.images[MAP_NORMAL] || !is_black(spec->emissive) ? MATERIAL_PHYSICAL : 0);
  ARRAY_PUSH(model->materials, resolved);
}

void mtl_match_shading(ModelData *model) {
  uint32_t physical = 0;
  ARRAY_EACH (material, model->materials) physical |= material->spec.flags & MATERIAL_PHYSICAL;
  ARRAY_EACH (material, model->materials) material->spec.flags |= physical;
}

static void free_material(void *item) {
  MtlMaterial *material = item;
  free_names(material);
  free(material);
}

// A tree's root, like any node, starts with its key.
static void free_tree(void **root, int (*compare)(const void *, const void *), void (*free_key)(void *)) {
  while (*root) {
    void *key = *(void **)*root;
    tdelete(key, root, compare);
    free_key(key);
  }
}

void mtl_free(MtlLibrary *library) {
  free_tree(&library->by_name, compare_materials, free_material);
  free_tree(&library->requests, compare_strings, free);
  ARRAY_EACH (file, library->files) free(*file);
  ARRAY_FREE(library->files);
  *library = (MtlLibrary){0};
}
