#include "export/page/named_files.h"

#include "assets/model.h"
#include "base/hash.h"
#include "base/path.h"
#include "base/utf8.h"
#include "draw/text.h"
#include "export/page/portability.h"
#include "formats/image/animation.h"
#include "formats/video/media_info.h"
#include "session/files.h"

#include <errno.h>

enum { MAX_GAPS = 4, MAX_DEPTH = 32 };

typedef struct {
  Pack *pack;
  const char *folder;
  LuaNames lua;
  ARRAY(FolderListing) listings;
  Map by_folder; // positions in that
} Search;

static void note_media(const Search *search, PackedFile *file) {
  MediaInfo info;
  if (file->shows || file->sounds) return;
  file->shows = search->lua.loads_videos && animation_is_at(file->path);
  if (!media_is_sound_path(file->path) && !media_is_video_path(file->path)) return;
  if (!media_info_read(&info, file->path, &(Error){0})) return;
  file->shows = info.picture.is_present;
  file->sounds = info.sound.is_present && (!file->shows || search->lua.wants_sound);
}

// Loading it brings in the files that it names.
static bool add_file(const Search *search, const char *path, bool is_pinned, Error *error) {
  bool is_new = !pack_has(search->pack, path);
  PackedFile *file = pack_add(search->pack, path, is_pinned);
  if (!is_new && !is_pinned) return true;
  note_media(search, file);
  Files kind = {0};
  files_classify(&kind, (const char *[]){path, NULL}, error);
  ARRAY_FREE(kind.images);
  if (kind.model) return load_model(path, error) != NULL;
  return !is_new || portability_check_file(&search->lua, path, kind.vertex != NULL, error);
}

// A gap takes another of the sketch's strings, or with `takes_numbers` a whole number.
static bool fits(const Search *search, const char *pattern, const char *name, bool takes_numbers) {
  for (; *pattern && *pattern == *name; pattern++) name++;
  if (*pattern != NAME_GAP) return !*name && (!*pattern || path_is_separator(*pattern));
  size_t digits = takes_numbers ? (*name == '-') + strspn(name + (*name == '-'), "0123456789") : 0;
  for (size_t length = 1; name[length - 1]; length++)
    if ((length <= digits || lua_names_has_string(&search->lua, name, length)) &&
        fits(search, pattern + 1, name + length, takes_numbers))
      return true;
  return false;
}

static FolderListing listing_of(Search *search, const char *folder) {
  int *position = map_slot(&search->by_folder, hash_string(0, folder) | 1);
  if (*position < 0) {
    *position = (int)search->listings.count;
    ARRAY_PUSH(search->listings, (FolderListing){0});
    folder_list(folder, &ARRAY_LAST(search->listings));
  }
  return search->listings.items[*position];
}

// Fills in the first part that has a gap, and goes on with the rest.
static bool add_matches(Search *search, const char *pattern, bool is_pinned, Error *error) {
  const char *gap = strchr(pattern, NAME_GAP), *part = gap;
  if (!gap) return !path_is_file(pattern) || add_file(search, pattern, is_pinned, error);
  while (part > pattern && !path_is_separator(part[-1])) part--;
  char *folder = string_slice(pattern, (size_t)(part - pattern));
  bool good = true, takes_numbers = *path_extension(pattern) && !strchr(path_extension(pattern), NAME_GAP);
  FolderListing listing = listing_of(search, folder);
  ARRAY_EACH (name, listing) {
    if (!good || **name == '.' || strchr(*name, NAME_GAP) || !fits(search, part, *name, takes_numbers))
      continue;
    char *filled = string_format("%s%s%s", folder, *name, part + strcspn(part, "/\\"));
    good = add_matches(search, filled, is_pinned, error);
    free(filled);
  }
  free(folder);
  return good;
}

static bool is_hidden(const char *name) {
  for (const char *part = name; *part; part += strcspn(part, "/\\"), part += *part != '\0')
    if (*part == '.' && strspn(part, ".") < strcspn(part, "/\\")) return true;
  return false;
}

// A whole path may lead anywhere, so it counts only where it is plainly read.
static bool add_name(Search *search, const char *name, bool is_loaded, Error *error) {
  size_t gaps = 0;
  for (const char *at = name; *at; at++) gaps += *at == NAME_GAP;
  if (gaps > MAX_GAPS || gaps == strlen(name) || (*name != NAME_GAP && is_hidden(name))) return true;
  char *path = path_join(search->folder, name);
  bool is_whole = path_root_length(name) > 0;
  bool good =
      (is_whole && !is_loaded && !pack_has(search->pack, path)) || add_matches(search, path, is_whole, error);
  free(path);
  return good;
}

static bool add_module(Search *search, char *name, Error *error) {
  for (char *dot; (dot = strchr(name, '.'));) *dot = '/';
  char *plain = string_format("%s.lua", name), *nested = string_format("%s/init.lua", name);
  bool good = add_name(search, plain, false, error) && add_name(search, nested, false, error);
  free(nested);
  free(plain);
  return good;
}

static bool read_lua(Search *search, const char *path, Error *error) {
  Blob text;
  if (!path_has_extension(path, "lua")) return true;
  if (!file_read(path, PACK_MAX_BYTES, &text, error)) return false;
  size_t known = search->lua.modules.count;
  lua_names_read(&search->lua, path, text.bytes);
  free(text.bytes);
  while (known < search->lua.modules.count)
    if (!add_module(search, search->lua.modules.items[known++], error)) return false;
  return true;
}

// Measuring a string that may be drawn later brings in the installed fonts that it needs.
static void find_fonts(const Pack *pack, const char *folder, const LuaName *name) {
  char *path = path_join(folder, name->text);
  TextBlock text = {font_typeface(NULL), name->text, strlen(name->text), .size = 16};
  if (name->use != NAME_LOADED && !pack_has(pack, path) && !utf8_find_invalid(text.chars, text.length))
    text_measure(&text, &(float){0}, &(float){0});
  free(path);
}

bool named_files_find(Pack *pack, const char *folder, Error *error) {
  Search search = {pack, .folder = folder};
  bool good = true;
  for (size_t read = 0, tried = 0; good && read < pack->files.count;) {
    while (good && read < pack->files.count) good = read_lua(&search, pack->files.items[read++]->path, error);
    for (; good && tried < search.lua.names.count; tried++) {
      LuaName name = search.lua.names.items[tried];
      good = name.use == NAME_SHOWN || add_name(&search, name.text, name.use == NAME_LOADED, error);
    }
  }
  good = good && portability_check_code(&search.lua, folder, error);
  if (!search.lua.loads_fonts)
    ARRAY_EACH (name, search.lua.names) find_fonts(pack, folder, name);
  lua_names_free(&search.lua);
  ARRAY_EACH (listing, search.listings) folder_listing_free(listing);
  ARRAY_FREE(search.listings);
  map_free(&search.by_folder);
  return good;
}

static bool add_tree(Pack *pack, const char *path, const FileStatus *output, int depth, Error *error) {
  FileStatus status;
  if (path_status(path, &status) && status.is_file)
    return (status.inode == output->inode && status.device == output->device) ||
           add_file(
               &(Search){pack, .lua = {.asks_for_features = true, .loads_videos = true, .wants_sound = true}},
               path, false, error);
  FolderListing listing;
  if (depth == MAX_DEPTH) return error_at(error, path, 0, "the folders are nested too deeply");
  bool good = folder_list(path, &listing) || error_at(error, path, 0, "cannot pack it: %s", strerror(errno));
  ARRAY_EACH (name, listing) {
    char *inner = path_join(path, *name);
    good = good && (**name == '.' || (*name)[strlen(*name) - 1] == '~' ||
                    add_tree(pack, inner, output, depth + 1, error));
    free(inner);
  }
  folder_listing_free(&listing);
  return good;
}

bool named_files_add(Pack *pack, const char *path, const char *output, Error *error) {
  FileStatus status = {0};
  path_status(output, &status);
  return add_tree(pack, path, &status, 0, error);
}
