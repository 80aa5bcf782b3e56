#include "export/page/named_files.h"

#include "assets/load.h"
#include "assets/model.h"
#include "base/hash.h"
#include "base/log.h"
#include "base/path.h"
#include "formats/image/animation.h"
#include "formats/lua/lexer.h"
#include "formats/video/media_info.h"
#include "session/files.h"

#include <errno.h>

typedef struct {
  char *start, *end;
} Pattern;

typedef struct {
  Pack *pack;
  const char *folder;
  ARRAY(char *) strings, modules;
  Map is_string;
  ARRAY(Pattern) patterns; // the two ends of names that are put together
  bool asks_for_features, loads_videos, wants_sound;
} Search;

// A shader may be one that the sketch passes over where it is not supported, or only a part of one.
static bool check_shader(const Search *search, const char *path, GlslStage stage, Error *error) {
  const char *paths[GLSL_STAGES] = {0};
  paths[stage] = path;
  return load_shader(paths, 0, error) || search->asks_for_features || !strstr(error->message, "WebGL 2");
}

static void note_media(const Search *search, PackedFile *file) {
  MediaInfo info;
  if (file->shows || file->sounds) return;
  file->shows = search->loads_videos && animation_is_at(file->path);
  if (!media_is_sound_path(file->path) && !media_is_video_path(file->path)) return;
  if (!media_info_read(&info, file->path, &(Error){0})) return;
  file->shows = info.picture.is_present;
  file->sounds = info.sound.is_present && (!file->shows || search->wants_sound);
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
  if (!is_new || (!kind.vertex && !files_is_shader_name(path))) return true;
  return check_shader(search, path, kind.vertex ? GLSL_VERTEX : GLSL_FRAGMENT, error);
}

static bool add_if_there(const Search *search, const char *folder, const char *name, Error *error) {
  char *path = path_join(folder, name);
  bool is_whole = *folder && strcmp(path, name) == 0;
  bool good = *path_name(name) == '.' || !path_is_file(path) || add_file(search, path, is_whole, error);
  free(path);
  return good;
}

static bool is_string(const Search *search, const char *text, size_t length) {
  return map_get(&search->is_string, hash_bytes(0, text, length) | 1) >= 0;
}

// What lies between the ends must be a number, or another of the sketch's strings.
static bool add_matches(const Search *search, Pattern pattern, Error *error) {
  char *start = path_join(search->folder, pattern.start), *folder = path_folder(start);
  size_t before = strlen(path_name(start)), after = strlen(pattern.end);
  FolderListing listing;
  folder_list(folder, &listing);
  bool good = true;
  ARRAY_EACH (name, listing) {
    size_t length = strlen(*name), middle = length - before - after;
    if (length <= before + after || !string_starts_with(*name, path_name(start)) ||
        strcmp(*name + length - after, pattern.end) != 0)
      continue;
    if (strspn(*name + before, "0123456789") >= middle || is_string(search, *name + before, middle))
      good = good && add_if_there(search, folder, *name, error);
  }
  folder_listing_free(&listing);
  free(folder);
  free(start);
  return good;
}

static void note_patterns(Search *search, const char *text, bool continues, char **start) {
  const char *field = strchr(text, '%'), *end = field ? field + 1 + strspn(field + 1, "0123456789") : NULL;
  if (end && *end && strchr("dis", *end))
    ARRAY_PUSH(search->patterns, (Pattern){string_slice(text, (size_t)(field - text)), string_copy(end + 1)});
  if (continues && strchr(text, '.'))
    ARRAY_PUSH(search->patterns, (Pattern){string_copy(*start), string_copy(text)});
  if (!continues && strchr(text, '/'))
    ARRAY_PUSH(search->patterns, (Pattern){string_copy(text), string_copy("")});
  if (continues) return;
  free(*start);
  *start = string_copy(text);
}

// `recent` are the three tokens before it, the last first.
static bool names_an_output(const Lexeme recent[3], Lexeme string) {
  Lexeme call = recent[lexer_is(recent[0], "(")], next = lexer_next(string);
  if (lexer_is(call, "save") || lexer_is(call, "output") || lexer_is(call, "remove")) return true;
  return lexer_is(call, "open") && lexer_take(&next, ",") && next.kind == LEXEME_STRING &&
         strchr("wa", *lexer_inside_quotes(next).start);
}

static void note_name(Search *search, const char *path, const char *text, Lexeme name,
                      const Lexeme recent[3]) {
  search->asks_for_features |= lexer_is(name, "supports");
  search->loads_videos |= lexer_is(name, "load_video");
  search->wants_sound |= lexer_is(name, "sound") || lexer_is(name, "load_sound");
  const char *lacking = (lexer_is(name, "execute") && lexer_is(recent[1], "os")) || lexer_is(name, "popen")
                            ? "run a command"
                        : lexer_is(name, "osc") && lexer_is(recent[1], "input") ? "receive OSC"
                                                                                : NULL;
  if (lacking)
    log_warning(path, 1 + string_count_line_ends(text, (size_t)(name.span.start - text)),
                "a web page cannot %s", lacking);
}

static void read_lua(Search *search, const char *path, const char *text) {
  Lexeme recent[3] = {0};
  char *start = string_copy("");
  for (int i = 0; i < 3; i++) recent[i] = lexer_first("");
  for (Lexeme token = lexer_first(lexer_skip_preamble(text)); token.kind != LEXEME_END;
       token = lexer_next(token)) {
    if (token.kind == LEXEME_NAME) note_name(search, path, text, token, recent);
    if (token.kind == LEXEME_STRING && !names_an_output(recent, token)) {
      char *string = lexer_read_string(token);
      note_patterns(search, string, lexer_is(recent[0], ".."), &start);
      if (!lexer_is(recent[0], "..") && !lexer_is(lexer_next(token), "..")) *start = '\0';
      if (lexer_is(recent[lexer_is(recent[0], "(")], "require") || lexer_is(recent[1], "require"))
        ARRAY_PUSH(search->modules, string_copy(string));
      *map_slot(&search->is_string, hash_bytes(0, string, strlen(string)) | 1) = 0;
      ARRAY_PUSH(search->strings, string);
    }
    recent[2] = recent[1], recent[1] = recent[0], recent[0] = token;
  }
  free(start);
}

static bool add_module(const Search *search, char *name, Error *error) {
  for (char *dot; (dot = strchr(name, '.'));) *dot = '/';
  char *plain = string_format("%s.lua", name), *nested = string_format("%s/init.lua", name);
  bool good = add_if_there(search, search->folder, plain, error) &&
              add_if_there(search, search->folder, nested, error);
  free(nested);
  free(plain);
  return good;
}

static bool add_named(const Search *search, Error *error) {
  bool good = true;
  ARRAY_EACH (name, search->modules) good = good && add_module(search, *name, error);
  ARRAY_EACH (name, search->strings) good = good && add_if_there(search, search->folder, *name, error);
  ARRAY_EACH (pattern, search->patterns) good = good && add_matches(search, *pattern, error);
  return good;
}

static void release(Search *search) {
  ARRAY_EACH (string, search->strings) free(*string);
  ARRAY_EACH (name, search->modules) free(*name);
  ARRAY_EACH (pattern, search->patterns) free(pattern->start), free(pattern->end);
  ARRAY_FREE(search->strings);
  ARRAY_FREE(search->modules);
  ARRAY_FREE(search->patterns);
  map_free(&search->is_string);
}

bool named_files_find(Pack *pack, const char *folder, Error *error) {
  Search search = {pack, .folder = folder};
  bool good = true;
  for (size_t read = 0; good && read < pack->files.count;) {
    for (; good && read < pack->files.count; read++) {
      const char *path = pack->files.items[read]->path;
      Blob text = {0};
      if (path_has_extension(path, "lua") && (good = file_read(path, PACK_MAX_BYTES, &text, error)))
        read_lua(&search, path, text.bytes);
      free(text.bytes);
    }
    good = good && add_named(&search, error);
  }
  release(&search);
  return good;
}

static bool add_tree(Pack *pack, const char *path, int depth, Error *error) {
  enum { MAX_DEPTH = 32 };
  if (path_is_file(path))
    return add_file(&(Search){pack, .asks_for_features = true, .wants_sound = true}, path, false, error);
  FolderListing listing;
  if (depth == MAX_DEPTH) return error_at(error, path, 0, "the folders are nested too deeply");
  bool good = folder_list(path, &listing) || error_at(error, path, 0, "cannot pack it: %s", strerror(errno));
  ARRAY_EACH (name, listing) {
    char *inner = path_join(path, *name);
    good = good && (**name == '.' || add_tree(pack, inner, depth + 1, error));
    free(inner);
  }
  folder_listing_free(&listing);
  return good;
}

bool named_files_add(Pack *pack, const char *path, Error *error) { return add_tree(pack, path, 0, error); }
