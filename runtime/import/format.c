#include "import/format.h"

#include "base/memory.h"
#include "base/path.h"
#include "base/text.h"
#include "import/ply.h"

#include <ctype.h>
#include <stdint.h>
#include <string.h>

bool format_cut_short(const char *name, Error *error) {
  return error_set(error, "this %s file is cut short: it may be only partly saved", name);
}

size_t format_little_endian(const Blob *file, size_t offset) {
  size_t value = 0;
  for (size_t i = offset + 4; i-- > offset;)
    value = value << 8 | (i < file->size ? (uint8_t)file->bytes[i] : 0);
  return value;
}

static bool prepare_3ds(Blob *file, Error *error) {
  if (!string_starts_with(file->bytes, "MM") && !string_starts_with(file->bytes, "\x3D\xC2"))
    return error_set(error, "this is not a 3DS file");
  return (file->size >= 6 && format_little_endian(file, 2) <= file->size) || format_cut_short("3DS", error);
}

static void drop_bom(Blob *file) {
  const char *start = string_skip_bom(file->bytes);
  file->size -= (size_t)(start - file->bytes);
  memmove(file->bytes, start, file->size + 1);
}

// A binary file ends with these sixteen bytes, and a text one lists its connections after its objects.
static bool prepare_fbx(Blob *file, Error *error) {
  static const char ENDING[] = "\xF8\x5A\x8C\x6A\xDE\xF5\xD9\x7E\xEC\xE9\x0C\xE3\x75\x8F\x29\x0B";
  if (string_starts_with(file->bytes, "Kaydara"))
    return memmem(file->bytes, file->size, ENDING, sizeof ENDING - 1) || format_cut_short("FBX", error);
  if (!strstr(file->bytes, "FBX")) return error_set(error, "this is not an FBX file");
  drop_bom(file);
  return strstr(file->bytes, "Connections:") || format_cut_short("FBX", error);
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
  size_t binary_size = HEADER_BYTES + FACET_BYTES * format_little_endian(file, COUNT_AT);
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
      {"fbx", "FBX", prepare_fbx, .is_scene = true},
      {"ply", "PLY", ply_prepare, .keeps_normals = true},
      {"stl", "STL", prepare_stl, .is_faceted = true},
  };
  for (size_t i = 0; i < COUNT_OF(FORMATS); i++)
    if (path_has_extension(path, FORMATS[i].extension)) return &FORMATS[i];
  return NULL;
}
