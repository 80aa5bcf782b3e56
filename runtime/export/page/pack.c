#include "export/page/pack.h"

#include "base/hash.h"
#include "base/path.h"
#include "base/utf8.h"
#include "os/filesystem.h"

#include <json.h>
#include <zlib.h>

static bool is_absolute(const char *path) {
  char *joined = path_join("folder", path);
  bool stands_alone = strcmp(joined, path) == 0;
  free(joined);
  return stands_alone;
}

// A page has no links, so it takes `..` by the letter.
static char *whole_path(const char *path) {
  char *here = path_resolve("."), *joined = path_join(here ? here : "/", path);
  Text whole = {0};
  text_add(&whole, "");
  for (const char *part = joined; *part; part += *part != '\0') {
    size_t length = strcspn(part, "/\\");
    bool is_dots = length <= 2 && strspn(part, ".") == length;
    while (is_dots && length == 2 && whole.length && whole.chars[--whole.length] != '/') continue;
    whole.chars[whole.length] = '\0';
    if (!is_dots) text_addf(&whole, "/%.*s", (int)length, part);
    part += length;
  }
  free(joined);
  free(here);
  return whole.chars;
}

void pack_add_home(Pack *pack, const char *path) {
  ARRAY_PUSH(pack->homes, path_is_folder(path) ? path_join(path, "") : path_folder(path));
}

static bool lies_abroad(const Pack *pack, const char *path) {
  ARRAY_EACH (home, pack->homes)
    if (**home && string_starts_with(path, *home)) return false;
  return is_absolute(path);
}

static uint64_t key_of(const char *whole, bool is_pinned) { return hash_string(is_pinned, whole) | 1; }

PackedFile *pack_add(Pack *pack, const char *path, bool is_pinned) {
  PackedFile file = {.whole = whole_path(path),
                     .is_pinned = is_absolute(path) && (is_pinned || lies_abroad(pack, path))};
  int *position = map_slot(&pack->by_path, key_of(file.whole, file.is_pinned));
  if (*position < 0) {
    *position = (int)pack->files.count;
    file.path = string_copy(path);
    ARRAY_PUSH(pack->files, memory_copy(&file, sizeof file));
  } else {
    free(file.whole);
  }
  return pack->files.items[*position];
}

bool pack_has(const Pack *pack, const char *path) {
  char *whole = whole_path(path);
  bool has = map_get(&pack->by_path, key_of(whole, lies_abroad(pack, path))) >= 0;
  free(whole);
  return has;
}

// A path may climb out of a folder and come back, so the root takes in each step of it.
static void take_in(Pack *pack, const char *path) {
  char *whole = whole_path(path);
  if (!pack->root) pack->root = path_folder(whole);
  while (!string_starts_with(whole, pack->root)) {
    pack->root[strlen(pack->root) - 1] = '\0';
    pack->root[path_name(pack->root) - pack->root] = '\0';
  }
  free(whole);
}

static void take_in_climbs(Pack *pack, const char *path) {
  size_t given = 0;
  ARRAY_EACH (home, pack->homes)
    if (string_starts_with(path, *home) && strlen(*home) > given) given = strlen(*home);
  for (const char *up = path + given; (up = strstr(up, "..")); up += 2) {
    char *step = string_format("%.*s/file", (int)(up + 2 - path), path);
    take_in(pack, step);
    free(step);
  }
}

void pack_settle(Pack *pack) {
  ARRAY_EACH (file, pack->files) {
    if ((*file)->is_pinned) continue;
    take_in(pack, (*file)->path);
    take_in_climbs(pack, (*file)->path);
  }
  pack->entries = json_object_new_array();
}

char *pack_place(const Pack *pack, const char *path, bool is_pinned) {
  char *whole = whole_path(path);
  if (is_pinned) return whole;
  const char *inner = string_starts_with(whole, pack->root) ? whole + strlen(pack->root) : ".";
  char *place = string_format("%s%s", *inner == '-' ? "./" : "", inner);
  free(whole);
  return place;
}

json_object *pack_store(Pack *pack, const char *place, const char *kind, const void *bytes, size_t size,
                        Error *error) {
  if (size > PACK_MAX_BYTES - pack->contents.length)
    return error_set(error, "the sketch's files are too large for a page: the limit is %d MiB",
                     PACK_MAX_BYTES >> 20),
           NULL;
  if (utf8_find_invalid(place, strlen(place)))
    return error_set(error, "its name is not UTF-8, so rename it"), NULL;
  json_object *entry = json_object_new_object();
  json_object_object_add(entry, "path", json_object_new_string(place));
  json_object_object_add(entry, "size", json_object_new_int64((int64_t)size));
  if (kind) json_object_object_add(entry, "kind", json_object_new_string(kind));
  json_object_array_add(pack->entries, entry);
  text_append(&pack->contents, bytes, size);
  return entry;
}

static void add_base64(Text *text, const uint8_t *bytes, size_t size) {
  static const char DIGITS[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  for (size_t at = 0; at < size; at += 3) {
    size_t count = size - at < 3 ? size - at : 3;
    uint32_t bits = 0;
    char digits[] = "====";
    for (size_t i = 0; i < count; i++) bits |= (uint32_t)bytes[at + i] << (16 - 8 * i);
    for (size_t i = 0; i <= count; i++) digits[i] = DIGITS[bits >> (18 - 6 * i) & 63];
    text_append(text, digits, 4);
  }
}

void pack_print(Pack *pack, json_object *manifest, Text *text) {
  json_object_object_add(manifest, "entries", json_object_get(pack->entries));
  Text plain = {0};
  text_addf(&plain, "%s\n", json_object_to_json_string_ext(manifest, JSON_C_TO_STRING_PLAIN));
  text_append(&plain, pack->contents.chars, pack->contents.length);
  uLongf size = compressBound((uLong)plain.length);
  uint8_t *deflated = memory_resize(NULL, size, 1);
  if (compress(deflated, &size, (const Bytef *)plain.chars, (uLong)plain.length) != Z_OK) memory_run_out();
  add_base64(text, deflated, size);
  free(deflated);
  free(plain.chars);
  json_object_put(manifest);
}

void pack_free(Pack *pack) {
  ARRAY_EACH (file, pack->files) {
    free((*file)->path);
    free((*file)->whole);
    free(*file);
  }
  ARRAY_EACH (home, pack->homes) free(*home);
  ARRAY_FREE(pack->files);
  ARRAY_FREE(pack->homes);
  map_free(&pack->by_path);
  json_object_put(pack->entries);
  free(pack->contents.chars);
  free(pack->root);
  *pack = (Pack){0};
}
