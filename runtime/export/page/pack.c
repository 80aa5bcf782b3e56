#include "export/page/pack.h"

#include "base/hash.h"
#include "base/path.h"
#include "base/utf8.h"
#include "os/filesystem.h"

#include <json.h>
#include <zlib.h>

// A page has no links, so it takes `..` by the letter.
static char *whole_path(const Pack *pack, const char *path) {
  char *joined = path_join(pack->here ? pack->here : "/", path);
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
  return whole.chars;
}

static char *whole_folder(const Pack *pack, const char *folder) {
  char *file = path_join(folder, "file"), *whole = whole_path(pack, file), *result = path_folder(whole);
  free(whole);
  free(file);
  return result;
}

// A whole path may reach the current folder through a link, and relative paths must then agree with it.
static void spell_here(Pack *pack, const char *path) {
  char *real_here = path_resolve(".");
  for (size_t end = path_root_length(path); real_here && end > 0 && end <= strlen(path); end++) {
    if (path[end] && !path_is_separator(path[end])) continue;
    char *start = string_slice(path, end), *real = path_resolve(start);
    bool is_here = real && strcmp(real, real_here) == 0;
    free(is_here ? pack->here : start);
    if (is_here) pack->here = start;
    free(real);
  }
  if (!pack->here)
    pack->here = real_here;
  else
    free(real_here);
}

void pack_add_home(Pack *pack, const char *path) {
  spell_here(pack, path);
  PackHome home = {path_is_folder(path) ? path_join(path, "") : path_folder(path), false, NULL};
  if (pack->homes.count && path_root_length(path)) {
    char *first = whole_folder(pack, pack->homes.items[0].folder), *own = whole_folder(pack, home.folder);
    home.is_far =
        !string_starts_with(own, first) && (!string_starts_with(first, own) || !path_is_folder(path));
    free(own);
    free(first);
  }
  ARRAY_PUSH(pack->homes, home);
}

// The one through which the path is spelled, or NULL.
static PackHome *home_of(const Pack *pack, const char *path) {
  PackHome *best = NULL;
  ARRAY_EACH (home, pack->homes)
    if (*home->folder && string_starts_with(path, home->folder) &&
        (!best || strlen(home->folder) > strlen(best->folder)))
      best = home;
  return best;
}

static PackHome *group_of(const Pack *pack, const char *path) {
  PackHome *home = home_of(pack, path);
  return home && home->is_far ? home : pack->homes.items;
}

static bool lies_abroad(const Pack *pack, const char *path) {
  return path_root_length(path) && !home_of(pack, path);
}

static uint64_t key_of(const Pack *pack, const char *path, bool is_pinned) {
  char *whole = whole_path(pack, path);
  uint64_t key =
      hash_string(is_pinned ? 0 : 1 + (uint64_t)(group_of(pack, path) - pack->homes.items), whole) | 1;
  free(whole);
  return key;
}

PackedFile *pack_add(Pack *pack, const char *path, bool is_pinned) {
  is_pinned |= lies_abroad(pack, path);
  int *position = map_slot(&pack->by_path, key_of(pack, path, is_pinned));
  if (*position < 0) {
    *position = (int)pack->files.count;
    ARRAY_PUSH(pack->files,
               memory_copy(&(PackedFile){string_copy(path), .is_pinned = is_pinned}, sizeof(PackedFile)));
  }
  return pack->files.items[*position];
}

bool pack_has(const Pack *pack, const char *path) {
  return map_get(&pack->by_path, key_of(pack, path, lies_abroad(pack, path))) >= 0;
}

static void take_in(const Pack *pack, PackHome *group, const char *folder) {
  char *whole = whole_folder(pack, folder);
  if (!group->root) group->root = string_copy(whole);
  while (!string_starts_with(whole, group->root)) {
    group->root[strlen(group->root) - 1] = '\0';
    group->root[path_name(group->root) - group->root] = '\0';
  }
  free(whole);
}

static bool is_climb(const char *at) { return string_starts_with(at, "..") && path_is_separator(at[2]); }

// A path may climb out of a folder and come back, so the root takes in each step of it.
static void take_in_file(Pack *pack, const char *path) {
  const PackHome *home = home_of(pack, path);
  for (const char *at = path + (home ? strlen(home->folder) : 0); at <= path_name(path); at++) {
    if (at < path_name(path) && (at - path < 2 || !is_climb(at - 2))) continue;
    char *step = string_slice(path, (size_t)(at - path));
    take_in(pack, group_of(pack, path), step);
    free(step);
  }
}

void pack_settle(Pack *pack) {
  ARRAY_EACH (home, pack->homes) {
    bool is_used = home->is_far;
    ARRAY_EACH (file, pack->files)
      is_used |= *home->folder && string_starts_with((*file)->path, home->folder);
    if (is_used) take_in(pack, home->is_far ? home : pack->homes.items, home->folder);
  }
  ARRAY_EACH (file, pack->files)
    if (!(*file)->is_pinned) take_in_file(pack, (*file)->path);
  pack->entries = json_object_new_array();
}

char *pack_place(const Pack *pack, const char *path, bool is_pinned) {
  if (is_pinned) return whole_path(pack, path);
  char *spelled = path_is_folder(path) ? path_join(path, "") : string_copy(path),
       *whole = whole_path(pack, path);
  const PackHome *group = group_of(pack, spelled);
  const char *inner = string_starts_with(whole, group->root) ? whole + strlen(group->root) : ".";
  char *place = group->is_far ? string_format("outside-%d/%s", (int)(group - pack->homes.items), inner)
                              : string_format("%s%s", *inner == '-' ? "./" : "", inner);
  free(whole);
  free(spelled);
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
    free(*file);
  }
  ARRAY_EACH (home, pack->homes) free(home->folder), free(home->root);
  ARRAY_FREE(pack->files);
  ARRAY_FREE(pack->homes);
  free(pack->here);
  map_free(&pack->by_path);
  json_object_put(pack->entries);
  free(pack->contents.chars);
  *pack = (Pack){0};
}
