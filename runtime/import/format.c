#include "import/format.h"

#include "base/memory.h"
#include "base/path.h"
#include "base/text.h"
#include "import/ply.h"

#include <ctype.h>
#include <json.h>
#include <stdint.h>
#include <string.h>

bool format_cut_short(const char *name, Error *error) {
  return error_set(error, "this %s file is cut short: it may be only partly saved", name);
}

static size_t little_endian(const Blob *file, size_t offset) {
  size_t value = 0;
  for (size_t i = offset + 4; i-- > offset;)
    value = value << 8 | (i < file->size ? (uint8_t)file->bytes[i] : 0);
  return value;
}

static void drop_bom(Blob *file) {
  const char *start = string_skip_bom(file->bytes);
  file->size -= (size_t)(start - file->bytes);
  memmove(file->bytes, start, file->size + 1);
}

static bool prepare_3ds(Blob *file, Error *error) {
  if (!string_starts_with(file->bytes, "MM") && !string_starts_with(file->bytes, "\x3D\xC2"))
    return error_set(error, "this is not a 3DS file");
  return (file->size >= 6 && little_endian(file, 2) <= file->size) || format_cut_short("3DS", error);
}

// Assimp takes the bytes of these for plain floats.
static bool check_extensions(const json_object *root, Error *error) {
  json_object *required = json_object_object_get(root, "extensionsRequired");
  size_t count = json_object_is_type(required, json_type_array) ? json_object_array_length(required) : 0;
  for (size_t i = 0; i < count; i++) {
    const char *name = json_object_get_string(json_object_array_get_idx(required, i));
    if (name && (strstr(name, "_meshopt_compression") || strstr(name, "_mesh_quantization")))
      return error_set(error, "glTF with %s is not supported: export it without compression", name);
  }
  return true;
}

static bool check_json(const char *text, size_t size, Error *error) {
  enum { MAX_DEPTH = 256 };
  json_tokener *tokener = json_tokener_new_ex(MAX_DEPTH);
  json_object *root = json_tokener_parse_ex(tokener, text, (int)size);
  enum json_tokener_error fault = json_tokener_get_error(tokener);
  bool ok = false;
  if (fault == json_tokener_continue)
    format_cut_short("glTF", error);
  else if (fault != json_tokener_success)
    error_set(error, "this is not a glTF file: its JSON is faulty at byte %zu (%s)",
              json_tokener_get_parse_end(tokener), json_tokener_error_desc(fault));
  else
    ok = check_extensions(root, error);
  json_object_put(root);
  json_tokener_free(tokener);
  return ok;
}

static bool prepare_gltf(Blob *file, Error *error) {
  drop_bom(file);
  return check_json(file->bytes, file->size, error);
}

static bool prepare_glb(Blob *file, Error *error) {
  enum { LENGTH_AT = 8, JSON_LENGTH_AT = 12, JSON_AT = 20 };
  if (!string_starts_with(file->bytes, "glTF")) return error_set(error, "this is not a GLB file");
  size_t json_size = little_endian(file, JSON_LENGTH_AT);
  if (little_endian(file, LENGTH_AT) > file->size || JSON_AT + json_size > file->size)
    return format_cut_short("GLB", error);
  return check_json(file->bytes + JSON_AT, json_size, error);
}

// Assimp wants lower case, `solid` first and a line break last.
static bool prepare_text_stl(Blob *file, Error *error) {
  const char *start = string_skip_bom(file->bytes), *end = file->bytes + file->size;
  while (start < end && isspace((uint8_t)*start)) start++;
  while (start < end && (uint8_t)end[-1] <= ' ') end--;
  char *text = string_format("%.*s\n", (int)(end - start), start), *last_line = text, *at = text;
  for (; at[1]; at++) {
    *at = (char)(isascii(*at) ? tolower(*at) : '_');
    if (*at == '\n' || *at == '\r') last_line = at;
  }
  free(file->bytes);
  *file = (Blob){text, (size_t)(at + 1 - text)};
  if (!string_starts_with(text, "solid")) return error_set(error, "this is not an STL file");
  return strstr(last_line, "endsolid") || strstr(last_line, "end solid") || format_cut_short("STL", error);
}

// A binary file may begin with "solid" too, but its count of facets holds a zero byte or matches its size.
static bool prepare_stl(Blob *file, Error *error) {
  enum { COUNT_AT = 80, HEADER_BYTES = 84, FACET_BYTES = 50 };
  size_t binary_size = HEADER_BYTES + FACET_BYTES * little_endian(file, COUNT_AT);
  size_t head = file->size < HEADER_BYTES ? file->size : HEADER_BYTES;
  if (binary_size != file->size && !memchr(file->bytes, 0, head)) return prepare_text_stl(file, error);
  if (binary_size > file->size) return format_cut_short("STL", error);
  if (file->size - binary_size >= FACET_BYTES)
    return error_set(error, "this STL file holds more facets than it counts: it may be only partly saved");
  file->size = binary_size;
  return true;
}

const ModelFormat *format_of(const char *path) {
  static const ModelFormat FORMATS[] = {
      {"3ds", "3DS", prepare_3ds, .has_colors = true, .keeps_normals = true},
      {"gltf", "glTF", prepare_gltf, .is_gltf = true, .has_colors = true, .is_faceted = true,
       .keeps_normals = true},
      {"glb", "GLB", prepare_glb, .is_gltf = true, .has_colors = true, .is_faceted = true,
       .keeps_normals = true},
      {"ply", "PLY", ply_prepare, .keeps_normals = true},
      {"stl", "STL", prepare_stl, .is_faceted = true},
  };
  for (size_t i = 0; i < COUNT_OF(FORMATS); i++)
    if (path_has_extension(path, FORMATS[i].extension)) return &FORMATS[i];
  return NULL;
}
