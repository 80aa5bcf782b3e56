#include "commands/example_files.h"

#include "base/path.h"
#include "base/text.h"
#include "formats/image/image.h"
#include "formats/lua/lexer.h"
#include "os/filesystem.h"
#include "os/program.h"

#include <errno.h>

enum { MAX_FILE_BYTES = 64 << 20 };

// The build and the installation each leave a link to scripts/ beside the program. Windows takes
// ".." back by name alone, so there this is the program's own folder, which holds scripts/ itself.
static char *find_root(Error *error) {
  char *link = program_sibling("luster-examples"), *above = path_join(link, "..");
  char *root = path_resolve(above);
  if (!root) error_at(error, link, 0, "cannot find the examples through this link: %s", strerror(errno));
  free(above);
  free(link);
  return root;
}

// Leaves out hidden files, and what editors leave behind.
static bool is_wanted(const char *name) { return !strchr(".#", name[0]) && name[strlen(name) - 1] != '~'; }

static bool read_folder(ExampleFiles *all, const char *name, Error *error);

static bool read_entry(ExampleFiles *all, const char *folder, const char *leaf, Error *error) {
  char *name = path_join(folder, leaf), *path = path_join(all->root, name);
  Blob contents = {0};
  bool ok = path_is_folder(path) ? read_folder(all, name, error)
                                 : file_read(path, MAX_FILE_BYTES, &contents, error);
  if (contents.bytes) ARRAY_PUSH(all->files, (ExampleFile){.name = string_copy(name), .contents = contents});
  free(path);
  free(name);
  return ok;
}

static bool read_folder(ExampleFiles *all, const char *name, Error *error) {
  char *path = path_join(all->root, name);
  FolderListing listing;
  bool ok = folder_list(path, &listing) ||
            error_at(error, path, 0, "cannot list the examples: %s", strerror(errno));
  ARRAY_EACH (leaf, listing) ok = ok && (!is_wanted(*leaf) || read_entry(all, name, *leaf, error));
  folder_listing_free(&listing);
  free(path);
  return ok;
}

// Where a path that `user` gives leads, from the root. Lua's paths start at the sketch, even in a module.
static char *resolve(const ExampleFile *user, const char *path) {
  const char *start = path_has_extension(user->name, "lua") ? EXAMPLE_SKETCHES : user->name;
  size_t length = (size_t)(path_name(start) - start);
  if (string_starts_with(path, "file://")) path += strlen("file://");
  for (; length > 0 && string_starts_with(path, "../"); path += strlen("../")) {
    length--;
    while (length > 0 && start[length - 1] != '/') length--;
  }
  return string_format("%.*s%s", (int)length, start, path);
}

// A path that ends in a slash is completed at run time, so it stands for all that the folder holds.
static void note_use(ExampleFiles *all, ExampleFile *user, const char *path) {
  if (strlen(path) < 2) return;
  char *name = resolve(user, path);
  ARRAY_EACH (file, all->files) {
    bool named = path_name(path)[0] ? strcmp(file->name, name) == 0 : string_starts_with(file->name, name);
    if (!named || file == user) continue;
    file->is_used = true;
    ARRAY_PUSH(user->uses, (size_t)(file - all->files.items));
  }
  free(name);
}

static void note_module(ExampleFiles *all, ExampleFile *user, const char *module) {
  char *path = string_format("%s.lua", module);
  for (size_t i = 0; module[i]; i++)
    if (path[i] == '.') path[i] = '/';
  note_use(all, user, path);
  free(path);
}

// GLSL names a file between double quotes, and OBJ and MTL at the end of a line.
static void scan_line(ExampleFiles *all, ExampleFile *user, char *line) {
  if (string_starts_with(line, "mtllib ") || string_starts_with(line, "map_")) {
    const char *space = strrchr(line, ' ');
    if (space) note_use(all, user, space + 1);
  }
  for (strsep(&line, "\""); line; strsep(&line, "\"")) note_use(all, user, strsep(&line, "\""));
}

static void scan_lua(ExampleFiles *all, ExampleFile *user) {
  Lexeme token = lexer_first(user->contents.bytes);
  for (; token.kind != LEXEME_END; token = lexer_next(token)) {
    bool is_module = lexer_take(&token, "require");
    if (is_module) lexer_take(&token, "(");
    if (token.kind != LEXEME_STRING) continue;
    char *name = lexer_read_string(token);
    (is_module ? note_module : note_use)(all, user, name);
    scan_line(all, user, name); // it may be GLSL
    free(name);
  }
}

static void scan(ExampleFiles *all, ExampleFile *user) {
  if (image_is_image_path(user->name)) return;
  if (path_has_extension(user->name, "lua")) {
    scan_lua(all, user);
    return;
  }
  char *text = string_copy(user->contents.bytes);
  for (char *rest = text; rest;) scan_line(all, user, strsep(&rest, "\r\n"));
  free(text);
}

bool example_files_read(ExampleFiles *all, Error *error) {
  *all = (ExampleFiles){.root = find_root(error)};
  if (!all->root || !read_folder(all, EXAMPLE_SKETCHES, error) || !read_folder(all, EXAMPLE_SHADERS, error))
    return false;
  ARRAY_EACH (file, all->files) scan(all, file);
  return true;
}

void example_files_free(ExampleFiles *all) {
  ARRAY_EACH (file, all->files) {
    free(file->name);
    free(file->contents.bytes);
    ARRAY_FREE(file->uses);
  }
  ARRAY_FREE(all->files);
  free(all->root);
}
