#include "commands/bundle.h"

#include "base/embedded.h"
#include "base/path.h"
#include "base/text.h"
#include "os/filesystem.h"
#include "os/program.h"
#include "os/shell.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>

// What has been created so far, in order, so that a failure can take it back.
typedef ARRAY(char *) Made;

void bundle_add(Bundle *bundle, const char *name, const char *bytes, size_t size) {
  ARRAY_PUSH(*bundle, (BundleFile){string_copy(name), {string_slice(bytes, size), size}, false});
}

static void add_editor_file(Bundle *bundle, const char *name, const char *source) {
  const EmbeddedFile *file = embedded_find(source);
  bundle_add(bundle, name, file->bytes, file->size);
  ARRAY_LAST(*bundle).yields = true;
}

void bundle_add_editor_files(Bundle *bundle) {
  add_editor_file(bundle, "luster.d.lua", "share/luster.d.lua");
  add_editor_file(bundle, ".luarc.json", "share/luarc.json");
}

static bool has_room(const Bundle *bundle, const char *folder, Error *error) {
  if (!folder[0]) return error_set(error, "the folder's name is empty");
  bool room = true;
  ARRAY_EACH (file, *bundle) {
    char *path = path_join(folder, file->name);
    if (room && !file->yields && path_is_taken(path))
      room = error_at(error, path, 0, "it exists already, so nothing was written; name another folder");
    free(path);
  }
  return room;
}

static bool make_folder(const char *path, Made *made, Error *error) {
  if (path_is_folder(path)) return true;
  if (!folder_make(path))
    return error_at(error, path, 0, "cannot make the folder: %s",
                    errno == EEXIST ? "a file has its name" : strerror(errno));
  ARRAY_PUSH(*made, string_copy(path));
  return true;
}

static bool make_parents(const char *path, Made *made, Error *error) {
  bool ok = true;
  for (size_t length = path_root_length(path); ok && path[length]; length++) {
    if (!path_is_separator(path[length])) continue;
    char *parent = string_slice(path, length);
    ok = make_folder(parent, made, error);
    free(parent);
  }
  return ok;
}

static bool create(const char *path, const Blob *contents, Made *made, Error *error) {
  if (!file_create(path, contents->bytes, contents->size, error)) return false;
  ARRAY_PUSH(*made, string_copy(path));
  return true;
}

static bool write_files(const Bundle *bundle, const char *folder, Text *report, Error *error) {
  Made made = {0};
  bool ok = true;
  for (size_t i = 0; ok && i < bundle->count; i++) {
    const BundleFile *file = &bundle->items[i];
    char *path = path_join(folder, file->name);
    bool kept = file->yields && path_is_taken(path);
    ok = kept || (make_parents(path, &made, error) && create(path, &file->contents, &made, error));
    text_addf(report, kept ? "Kept  %s, which was there already\n" : "Wrote %s\n", path);
    free(path);
  }
  for (size_t i = made.count; i-- > 0;) {
    if (!ok) path_remove(made.items[i]);
    free(made.items[i]);
  }
  ARRAY_FREE(made);
  return ok;
}

// The path as one word that can be pasted into a shell, and that is not taken for an option.
static char *shell_word(const char *path) {
  bool plain = true;
  for (const char *c = path; *c; c++) plain &= isalnum((unsigned char)*c) || strchr(SHELL_PLAIN_MARKS, *c);
  const char *quote = plain ? "" : SHELL_QUOTE;
  Text word = {0};
  text_addf(&word, "%s%s", quote, path[0] == '-' ? "./" : "");
  for (const char *c = path; *c; c++) {
    if (*c == '\'' && *quote == '\'') text_add(&word, "'\\'");
    text_append(&word, c, 1);
  }
  text_add(&word, quote);
  return word.chars;
}

static void print_next_steps(const char *folder, const char *main_name) {
  char *path = path_join(folder, main_name);
  char *program = shell_word(program_name()), *sketch = shell_word(path);
  printf("\nRun it, then edit it and save:\n  %s %s\n", program, sketch);
  printf("Make a video of it:\n  %s render %s -o clip.mp4\n", program, sketch);
  free(sketch);
  free(program);
  free(path);
}

bool bundle_write(const Bundle *bundle, const char *folder, const char *main_name, Error *error) {
  Text report = {0};
  bool written = has_room(bundle, folder, error) && write_files(bundle, folder, &report, error);
  if (written) {
    fwrite(report.chars, 1, report.length, stdout);
    print_next_steps(folder, main_name);
  }
  free(report.chars);
  return written;
}

void bundle_free(Bundle *bundle) {
  ARRAY_EACH (file, *bundle) {
    free(file->name);
    free(file->contents.bytes);
  }
  ARRAY_FREE(*bundle);
}
