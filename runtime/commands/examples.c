#include "commands/examples.h"

#include "base/log.h"
#include "base/path.h"
#include "base/text.h"
#include "base/words.h"
#include "commands/bundle.h"
#include "commands/example_files.h"
#include "formats/image/image.h"
#include "os/program.h"

#include <errno.h>
#include <stdio.h>

enum { MAX_SUMMARY = 78 };

static bool is_in_sketches(const ExampleFile *file) {
  return string_starts_with(file->name, EXAMPLE_SKETCHES);
}

static const char *short_name(const ExampleFile *file) {
  return file->name + strlen(is_in_sketches(file) ? EXAMPLE_SKETCHES : EXAMPLE_SHADERS);
}

// An example is a sketch, or a shader that is not a part of something else.
static bool is_example(const ExampleFile *file) {
  if (file->is_used || image_is_image_path(file->name)) return false;
  return !is_in_sketches(file) || (path_has_extension(file->name, "lua") && !strchr(short_name(file), '/'));
}

// Its file's name with no extension, or its folder's if it has one to itself.
static char *example_name(const ExampleFile *example) {
  return string_slice(short_name(example), strcspn(short_name(example), "./"));
}

// The first sentence of the opening comment, or of an ISF header's description; of a long one, its first
// clause.
static void print_summary(const ExampleFile *example) {
  static const char ISF_KEY[] = "\"DESCRIPTION\": \"";
  const char *text = example->contents.bytes, *key = strstr(text, ISF_KEY);
  text = key ? key + strlen(ISF_KEY) : text + strspn(text, "-/ ");
  int length = 0;
  while (!strchr("\r\n", text[length]) && !(text[length] == '.' && strchr(" \r\n", text[length + 1])))
    length++;
  int clause = (int)strcspn(text, ":,");
  printf("%.*s\n", length > MAX_SUMMARY && clause < length ? clause : length, text);
}

static void list_group(const ExampleFiles *all, const char *heading, bool sketches) {
  printf("%s:\n", heading);
  ARRAY_EACH (file, all->files) {
    if (!is_example(file) || is_in_sketches(file) != sketches) continue;
    char *name = example_name(file);
    printf("  %-19s ", name);
    print_summary(file);
    free(name);
  }
  putchar('\n');
}

static void list(const ExampleFiles *all) {
  list_group(all, "Sketches", true);
  list_group(all, "Shaders", false);
  const char *program = program_name();
  printf("Run one:       %s examples NAME\n"
         "Render it:     %s examples NAME -o clip.mp4\n"
         "Edit a copy:   %s examples NAME --copy DIR\n",
         program, program, program);
}

// `word` may also be the name or the path of the example's file.
static const ExampleFile *find(const ExampleFiles *all, const char *word, Error *error) {
  const ExampleFile *found = NULL;
  ARRAY(char *) names = {0};
  ARRAY_EACH (file, all->files) {
    if (!is_example(file)) continue;
    ARRAY_PUSH(names, example_name(file));
    if (!found &&
        (words_alike(ARRAY_LAST(names), word) || words_alike(path_name(file->name), path_name(word))))
      found = file;
  }
  ARRAY_PUSH(names, NULL);
  if (!found) words_reject((const char *const *)names.items, word, "example", error);
  ARRAY_EACH (name, names) free(*name);
  ARRAY_FREE(names);
  return found;
}

char *examples_find(const char *name, Error *error) {
  ExampleFiles all;
  const ExampleFile *example = example_files_read(&all, error) ? find(&all, name, error) : NULL;
  char *path = example ? path_join(all.root, example->name) : NULL;
  example_files_free(&all);
  return path;
}

// In a copy the sketch is main.lua, and its shaders move into its own folder. A shader's folder becomes the
// copy's.
typedef struct {
  const ExampleFiles *all;
  const ExampleFile *example;
  const char *old_shaders, *new_shaders; // the way to them, as the example's text spells it
  bool *added;
  Bundle bundle;
} Copy;

static char *name_in_copy(const Copy *copy, const ExampleFile *file) {
  size_t folder = (size_t)(path_name(copy->example->name) - copy->example->name);
  if (!is_in_sketches(copy->example) && strncmp(file->name, copy->example->name, folder) == 0)
    return string_copy(file->name + folder);
  if (!is_in_sketches(file)) return path_join(copy->new_shaders, short_name(file));
  return string_copy(file == copy->example ? "main.lua" : short_name(file));
}

static Text contents_in_copy(const Copy *copy, const ExampleFile *file) {
  Text text = {0};
  const char *rest = file->contents.bytes, *end = rest + file->contents.size;
  for (const char *old; (old = strstr(rest, copy->old_shaders)); rest = old + strlen(copy->old_shaders)) {
    text_append(&text, rest, (size_t)(old - rest));
    text_add(&text, copy->new_shaders);
  }
  text_append(&text, rest, (size_t)(end - rest));
  return text;
}

static void add_with_parts(Copy *copy, size_t position) {
  if (copy->added[position]) return;
  copy->added[position] = true;
  const ExampleFile *file = &copy->all->files.items[position];
  char *name = name_in_copy(copy, file);
  Text contents = contents_in_copy(copy, file);
  bundle_add(&copy->bundle, name, contents.chars, contents.length);
  free(contents.chars);
  free(name);
  ARRAY_EACH (part, file->uses) add_with_parts(copy, *part);
}

static bool copy_out(const ExampleFiles *all, const ExampleFile *example, const char *folder, Error *error) {
  bool sketch = is_in_sketches(example);
  Copy copy = {.all = all,
               .example = example,
               .old_shaders = sketch ? "../" EXAMPLE_SHADERS : EXAMPLE_SHADERS,
               .new_shaders = sketch ? "shaders/" : "",
               .added = memory_new(all->files.count, sizeof(bool))};
  add_with_parts(&copy, (size_t)(example - all->files.items));
  if (sketch) bundle_add_editor_files(&copy.bundle);
  char *main_name = name_in_copy(&copy, example);
  bool written = bundle_write(&copy.bundle, folder, main_name, error);
  free(main_name);
  bundle_free(&copy.bundle);
  free(copy.added);
  return written;
}

static int list_or_copy(const ExampleFiles *all, const Options *options, Error *error) {
  if (!options->copy_to) {
    list(all);
    return 0;
  }
  const ExampleFile *example = find(all, options->files.items[0], error);
  if (!example) return STATUS_USAGE;
  return copy_out(all, example, options->copy_to, error) ? 0 : STATUS_FAULT;
}

int examples_run(const Options *options) {
  Error error;
  ExampleFiles all;
  int status = example_files_read(&all, &error) ? list_or_copy(&all, options, &error) : STATUS_FAULT;
  if (status != 0) log_error(&error);
  example_files_free(&all);
  return status;
}
