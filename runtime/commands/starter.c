#include "commands/starter.h"

#include "base/embedded.h"
#include "base/log.h"
#include "base/text.h"
#include "base/words.h"
#include "commands/bundle.h"

// Each is a folder of templates/, and the first is the default.
static const char *const TEMPLATES[] = {"2d", "3d", "shader", "particles", "effect", "post", "audio", NULL};

static const struct {
  const char *word, *meaning;
} SYNONYMS[] = {{"default", "2d"},         {"shaders", "shader"},   {"glsl", "shader"},
                {"particle", "particles"}, {"postprocess", "post"}, {"postprocessing", "post"},
                {"postfx", "post"},        {"effects", "post"},     {"sound", "audio"},
                {"music", "audio"}};

static const char *find_template(const char *word, Error *error) {
  for (const char *const *name = TEMPLATES; *name; name++)
    if (words_alike(*name, word)) return *name;
  for (size_t i = 0; i < COUNT_OF(SYNONYMS); i++)
    if (words_alike(SYNONYMS[i].word, word)) return SYNONYMS[i].meaning;
  words_reject(TEMPLATES, word, "template", error);
  return NULL;
}

static void add_template(Bundle *bundle, const char *name) {
  char *prefix = string_format("templates/%s/", name);
  for (const EmbeddedFile *file = embedded_files; file->name; file++)
    if (string_starts_with(file->name, prefix))
      bundle_add(bundle, file->name + strlen(prefix), file->bytes, file->size);
  free(prefix);
}

int starter_run(const Options *options) {
  Error error;
  const char *name = options->template_name ? find_template(options->template_name, &error) : TEMPLATES[0];
  if (!name) {
    log_error(&error);
    return STATUS_USAGE;
  }
  Bundle bundle = {0};
  add_template(&bundle, name);
  bundle_add_editor_files(&bundle);
  bool written = bundle_write(&bundle, options->files.items[0], "main.lua", &error);
  bundle_free(&bundle);
  if (!written) log_error(&error);
  return written ? 0 : STATUS_FAULT;
}
