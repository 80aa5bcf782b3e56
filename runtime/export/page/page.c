#include "export/page/page.h"

#include "assets/media.h"
#include "base/log.h"
#include "base/path.h"
#include "export/page/conversions.h"
#include "export/page/named_files.h"
#include "formats/font/system_fonts.h"
#include "formats/image/image.h"
#include "formats/model/import.h"
#include "gpu/device.h"
#include "os/originals.h"
#include "os/program.h"
#include "os/signals.h"
#include "playback/playback.h"

#include <json.h>

enum { REHEARSED_FRAMES = 10, MAX_PLAYER_BYTES = 64 << 20 };

// It is open before the app and after it, so it does not hang from the root.
static struct {
  Pack pack;
  Blob player;
  ARRAY(FontFile) fonts;
} page;

bool page_is_path(const char *path) {
  return path_has_any_extension(path, (const char *[]){"html", "htm", NULL});
}

bool page_settle_options(Options *options, Error *error) {
  if (options->scale != 1 || options->supersample > 1 || options->motion_blur > 1 || options->shutter > 0 ||
      options->sheet[0] || options->transparent)
    return error_set(error,
                     "--scale, --supersample, --motion-blur, --shutter, --sheet and --transparent are for "
                     "pictures and videos, not for a page");
  if (!options->given.frames) options->end_frame = REHEARSED_FRAMES;
  return options->webgl = options->is_trial = true;
}

static void note_file(const char *path) { pack_add(&page.pack, path, false); }

static void note_media(const char *path, bool is_picture) {
  PackedFile *file = pack_add(&page.pack, path, false);
  *(is_picture ? &file->shows : &file->sounds) = true;
}

// The importer's own files are part of its answer.
static void note_model_part(const char *path) { pack_add(&page.pack, path, false)->is_replaced = true; }

static void note_font(FontFile font) { ARRAY_PUSH(page.fonts, font); }

static bool read_player(bool has_editor, Error *error) {
  char *path = program_sibling(has_editor ? "luster-web/editor.html" : "luster-web/player.html");
  bool is_read = file_read(path, MAX_PLAYER_BYTES, &page.player, error);
  free(path);
  if (is_read && strstr(page.player.bytes, "content=\"Luster " LUSTER_VERSION "\"")) return true;
  return error_set(error,
                   "this Luster has no web player of its own version: run `make web` in its source, and "
                   "install it again if it is installed");
}

bool page_begin(const Options *options, Error *error) {
  if (!read_player(options->editor, error) || !file_can_be_written(options->output, error)) return false;
  for (const char *const *path = options->files.items; *path; path++) pack_add_home(&page.pack, *path);
  for (const char *const *path = options->include_folders.items; *path; path++)
    pack_add_home(&page.pack, *path);
  ARRAY_EACH (path, options->packed) pack_add_home(&page.pack, *path);
  const char *others[] = {options->take, options->microphone, options->camera};
  for (size_t i = 0; i < COUNT_OF(others); i++)
    if (others[i]) pack_add_home(&page.pack, others[i]);
  ARRAY_EACH (setting, options->settings)
    if (path_is_file(strchr(*setting, '=') + 1)) pack_add_home(&page.pack, strchr(*setting, '=') + 1);
  originals_listen(note_file);
  media_listen(note_media);
  return true;
}

// A fault has been printed.
static bool rehearse(void) {
  for (int frame = 0; frame < app.options->end_frame && !app_should_quit() && playback_step(0); frame++) {
    gpu_finish();
    if (playback.wants_restart) playback_restart();
  }
  return !app_fault(0) && !app.exit_status;
}

static bool find_files(const Options *options, Error *error) {
  ARRAY_EACH (path, options->packed)
    if (!named_files_add(&page.pack, *path, options->output, error)) return false;
  if (options->take) note_file(options->take);
  return !options->inputs.sketch || named_files_find(&page.pack, page.pack.homes.items[0].folder, error);
}

static bool convert(PackedFile *file, const char *place, Error *error) {
  if (file->is_pinned && path_root_length(file->path) > 1)
    return error_set(error, "a page has no drives, so name it from the sketch's folder");
  const char *scratch = app.options->output;
  bool is_model = import_is_needed(file->path);
  originals_listen(note_model_part);
  bool done = !is_model || convert_model(&page.pack, file->path, place, error);
  originals_listen(NULL);
  file->is_replaced |= (file->shows && !image_is_image_path(file->path)) || (file->sounds && !file->shows);
  return done && (!file->sounds || convert_sound(&page.pack, file->path, place, scratch, error)) &&
         (!file->shows || convert_video(&page.pack, file, place, scratch, error));
}

static bool store(const char *path, const char *place, bool is_wanted, Error *error) {
  Blob contents = {0};
  bool stored = (!is_wanted || file_read(path, PACK_MAX_BYTES, &contents, error)) &&
                pack_store(&page.pack, place, NULL, contents.bytes, contents.size, error);
  free(contents.bytes);
  return stored;
}

// An editor's reader can download the sketch, so it gets the originals too.
static bool store_original(PackedFile *file, const char *place, Error *error) {
  log_info("packed %s", file->path);
  return store(file->path, place, !file->is_replaced || app.options->editor, error);
}

static bool for_each_file(bool (*work)(PackedFile *file, const char *place, Error *error), Error *error) {
  for (size_t i = 0; i < page.pack.files.count; i++) {
    PackedFile *file = page.pack.files.items[i];
    char *place = pack_place(&page.pack, file->path, file->is_pinned);
    bool done = work(file, place, error);
    free(place);
    if (!done) return error->file[0] ? false : error_at(error, file->path, 0, "%s", error->message);
  }
  return true;
}

static bool store_fonts(Error *error) {
  system_fonts_used(note_font);
  bool stored = true;
  ARRAY_EACH (font, page.fonts) {
    char *place = string_format(FONTS_OF_PAGE "/%04d.%d", (int)(font - page.fonts.items), font->index);
    log_info("packed %s, for characters that the sketch's font lacks", font->path);
    stored = stored && store(font->path, place, true, error);
    free(place);
  }
  return stored;
}

// Frees the word.
static void add_word(json_object *words, char *word) {
  json_object_array_add(words, json_object_new_string(word));
  free(word);
}

static void add_path(json_object *words, const char *flag, const char *path) {
  char *place = path ? pack_place(&page.pack, path, false) : NULL;
  if (place) add_word(words, string_format("%s%s", flag, place));
  free(place);
}

static void add_setting(json_object *words, const char *setting) {
  const char *value = strchr(setting, '=') + 1;
  char *start = string_format("--set=%.*s", (int)(value - setting), setting);
  if (pack_has(&page.pack, value))
    add_path(words, start, value);
  else
    add_word(words, string_format("%s%s", start, value));
  free(start);
}

// The player's command line.
static json_object *list_arguments(const Options *options) {
  json_object *words = json_object_new_array();
  for (const char *const *path = options->files.items; *path; path++) {
    char *file = path_is_folder(*path) ? path_join(*path, "main.lua") : string_copy(*path);
    add_path(words, "", file);
    free(file);
  }
  for (const char *const *path = options->include_folders.items; *path; path++)
    add_path(words, "--include=", *path);
  for (const char *const *macro = options->macros.items; *macro; macro++)
    add_word(words, string_format("--define=%s", *macro));
  ARRAY_EACH (setting, options->settings) add_setting(words, *setting);
  add_path(words, "--take=", options->take);
  add_path(words, "--microphone=", options->microphone);
  add_path(words, "--camera=", options->camera);
  if (options->width) add_word(words, string_format("--size=%dx%d", options->width, options->height));
  if (options->samples) add_word(words, string_format("--samples=%d", options->samples));
  if (options->given.fps) add_word(words, string_format("--fps=%.17g", options->fps));
  if (options->given.seed) add_word(words, string_format("--seed=%lld", options->seed));
  if (options->timeout > 0) add_word(words, string_format("--timeout=%.17g", options->timeout));
  if (options->dialect) add_word(words, string_format("--dialect=%s", options->dialect));
  if (options->no_batching) add_word(words, string_copy("--no-batching"));
  return words;
}

// Nothing of the sketch's is in the page but as base64, so none of it can be taken for markup.
static bool write_page(const Options *options, Error *error) {
  json_object *manifest = json_object_new_object();
  json_object_object_add(manifest, "arguments", list_arguments(options));
  Text html = {0};
  text_append(&html, page.player.bytes, page.player.size);
  text_add(&html, "<script id=\"sketch\" type=\"application/octet-stream\">");
  pack_print(&page.pack, manifest, &html);
  text_add(&html, "</script>\n");
  bool written = file_write(options->output, html.chars, html.length, error);
  free(html.chars);
  return written;
}

static bool make_page(Error *error) {
  if (!find_files(app.options, error)) return false;
  pack_settle(&page.pack);
  *error = (Error){0};
  return for_each_file(convert, error) && for_each_file(store_original, error) && store_fonts(error) &&
         (!signals_want_exit() || error_set(error, "interrupted before the page was finished")) &&
         write_page(app.options, error);
}

void page_export(void) {
  Error error;
  originals_keep_through_restarts(true);
  if (!rehearse()) {
    app_quit(STATUS_FAULT);
  } else if (!make_page(&error)) {
    log_error(&error);
    app_quit(STATUS_FAULT);
  }
  originals_keep_through_restarts(false);
}

void page_end(void) {
  originals_listen(NULL);
  media_listen(NULL);
  pack_free(&page.pack);
  free(page.player.bytes);
  ARRAY_FREE(page.fonts);
}
